"""Keep a copy of unsaved work on disk, for recovery after a crash."""

import secrets
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBasicTimer, QLockFile, QObject, QTimerEvent

from perceptron_gui.analysis.study_results import StudyResults
from perceptron_gui.errors import InputError, Progress
from perceptron_gui.experiment.experiment import EXPERIMENT_SUFFIX, Experiment
from perceptron_gui.i18n import _
from perceptron_gui.ui.state.preferences import get_preferences
from perceptron_gui.ui.state.session import Session
from perceptron_gui.ui.state.tasks import Task

if TYPE_CHECKING:
    from perceptron_gui.storage.experiment_file import SavedExperiment

MIN_INTERVAL_MS = 500
IDLE_TO_WRITE_RATIO = 10
"""Large data is written less often, so that the disk is busy a tenth of the time at most."""

type Work = tuple[Experiment, StudyResults]


class RecoveryFile:
    """A copy of unsaved work. Its lock is held for as long as a live window owns it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = QLockFile(str(path.with_suffix(".lock")))
        self.lock.setStaleLockTime(0)  # stale only if its process is gone

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.lock.unlock()


class Recovery(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._directory = Path(get_preferences().fileName()).with_name("recovery")
        self._files: list[RecoveryFile] = []
        self._written: object = []
        self._task: Task | None = None
        self._cooldown = QBasicTimer()
        self._has_failed = False
        session.changed.connect(self._update_files)
        session.studies.changed.connect(self._update_files)

    def list_files(self) -> list[RecoveryFile]:
        """Return the recovery files of every process, newest first."""
        paths = sorted(self._directory.glob(f"*{EXPERIMENT_SUFFIX}"), reverse=True)
        return [RecoveryFile(path) for path in paths]

    def restore(self, file: RecoveryFile, saved: SavedExperiment) -> None:
        """Open `saved`, and own the locked `file`, so that the work is always on disk."""
        self._files.insert(0, file)
        picks = saved.experiment.settings.picks
        self._session.open(saved.experiment, show=picks[-1][0] if picks else 0)
        self._session.studies.load(saved.studies, StudyResults())

    def close(self) -> None:
        """Remove this window's files. Call it after its tasks have ended."""
        self._cooldown.stop()
        self._remove_files(keep_count=0)

    def timerEvent(self, event: QTimerEvent) -> None:
        self._cooldown.stop()
        self._update_files()

    def _find_unsaved_work(self) -> list[Work]:
        """Return the user's experiment with the studies, then any changes to a lesson step."""
        latest, store = self._session.latest, self._session.studies
        own = latest.document.suspended or latest
        work: list[Work] = []
        if own.is_modified or store.is_modified:
            work.append((own.experiment, store.results))
        if own is not latest and latest.is_modified:
            work.append((latest.experiment, StudyResults()))
        return work

    def _update_files(self) -> None:
        if self._task or self._session.is_closed:
            return
        work = self._find_unsaved_work()
        state = [(experiment.settings, experiment.dataset, studies) for experiment, studies in work]
        if state == self._written or (work and self._cooldown.isActive()):
            return
        self._written = state
        while len(self._files) < len(work):
            name = f"{time.time_ns()}-{secrets.token_hex(4)}{EXPERIMENT_SUFFIX}"
            self._files.append(RecoveryFile(self._directory / name))
        self._remove_files(keep_count=len(work))
        if work:
            self._task = Task(partial(_write_files, list(self._files), work), self)
            self._task.failed.connect(self._report_failure)
            self._task.finished.connect(partial(self._start_cooldown, time.perf_counter()))
            self._task.start()

    def _remove_files(self, keep_count: int) -> None:
        while len(self._files) > keep_count:
            self._files.pop().remove()

    def _start_cooldown(self, start_time: float) -> None:
        self._task = None
        idle_ms = round(1000 * IDLE_TO_WRITE_RATIO * (time.perf_counter() - start_time))
        if not self._session.is_closed:
            self._cooldown.start(max(MIN_INTERVAL_MS, idle_ms), self)
            self._update_files()

    def _report_failure(self, error: InputError) -> None:
        """Report a disk fault once. Rejected settings have their own message already."""
        if not self._has_failed and isinstance(error.__cause__, OSError):
            self._has_failed = True
            message = _("Unsaved work could not be backed up against a crash. {reason}")
            self._session.error_occurred.emit(InputError(message.format(reason=error)))


def _write_files(files: list[RecoveryFile], work: list[Work], progress: Progress) -> None:
    """Write each experiment without its run, which training reproduces."""
    from perceptron_gui.storage.experiment_file import SavedExperiment, save_experiment

    for file, (experiment, studies) in zip(files, work, strict=True):
        with suppress(OSError):  # saving reports the cause
            file.path.parent.mkdir(parents=True, exist_ok=True)
        if not file.lock.isLocked():
            file.lock.tryLock(0)
        save_experiment(SavedExperiment(experiment, None, 0, studies), file.path, progress)
