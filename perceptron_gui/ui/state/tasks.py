"""Long jobs off the UI thread, with progress and Cancel."""

import sys
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal

from perceptron_gui.concurrency import STACK_SIZE_BYTES
from perceptron_gui.errors import Cancelled, InputError, Progress
from perceptron_gui.i18n import _

type Job = Callable[[Progress], Any]
type OnSuccess[Result] = Callable[[Result], object]
type OnError = Callable[[InputError], object]


class Task(QThread):
    """Runs one job. Its signals arrive on the UI thread, and none arrives after `cancel`."""

    progressed = Signal(int)
    succeeded = Signal(object)
    failed = Signal(InputError)
    _advanced = Signal(int)

    def __init__(self, job: Job, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(STACK_SIZE_BYTES)
        self._job = job
        self.is_writing = False
        """True until a job that writes a file has ended."""
        self._cancelled = False
        self._percent = -1
        self._result: Any = None
        self._error: Exception | None = None
        self._advanced.connect(self._report_progress)
        self.finished.connect(self._report_outcome)

    def cancel(self) -> None:
        self._cancelled = True

    def run(self) -> None:
        try:
            self._result = self._job(self._record_progress)
        except Cancelled:
            self._cancelled = True
        except Exception as error:
            self._error = error

    def _record_progress(self, fraction: float) -> None:
        if self._cancelled:
            raise Cancelled
        if (percent := round(100 * fraction)) != self._percent:
            self._percent = percent
            self._advanced.emit(percent)

    def _report_progress(self, percent: int) -> None:
        if not self._cancelled:
            self.progressed.emit(percent)

    def _report_outcome(self) -> None:
        self.wait()
        self.deleteLater()
        self.is_writing = False
        result, self._result = self._result, None
        if self._cancelled:
            return
        if self._error is None:
            self.succeeded.emit(result)
        else:
            self.failed.emit(convert_to_input_error(self._error))


def convert_to_input_error(error: Exception) -> InputError:
    """Return `error` as a message for the user. An unexpected one also goes to the hook."""
    if isinstance(error, InputError):
        return error
    if isinstance(error, MemoryError):
        return InputError(_("There is not enough memory for this."))
    sys.excepthook(type(error), error, error.__traceback__)
    return InputError(_("This failed unexpectedly: {error}").format(error=repr(error)))


def find_write_task(owner: QObject) -> Task | None:
    """Return a task under `owner` that is writing a file, for which closing must wait."""
    return next((task for task in owner.findChildren(Task) if task.is_writing), None)


def end_tasks(owner: QObject) -> None:
    """Cancel every task under `owner` and wait: Qt aborts if a running thread is destroyed."""
    tasks = list(owner.findChildren(Task))
    for task in tasks:
        task.cancel()
    for task in tasks:
        task.wait()
