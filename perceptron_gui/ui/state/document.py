"""The open document, its undo history, and the requests that change its experiment."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from perceptron_gui.analysis.studies import drop_derived_data
from perceptron_gui.data.settings import OWN_DATA
from perceptron_gui.experiment.experiment import Experiment
from perceptron_gui.experiment.run import Run
from perceptron_gui.experiment.settings import Settings
from perceptron_gui.ui.state.worker import Request

type FileVersion = tuple[int, int, int] | None
"""A file's inode, size and modification time; None if it is absent."""
MAX_STEPS = 500
MAX_BYTES = 256 * 2**20


class Step(NamedTuple):
    """An experiment that Undo or Redo returns to."""

    experiment: Experiment
    show: int | None = None
    """Across a gesture, the update that was on screen."""
    recorded: Run | None = None
    """The run that a gesture replaced, so that Undo need not train it again."""

    def drop_run(self) -> Step:
        return Step(drop_derived_data(self.experiment), self.show)


class History(NamedTuple):
    """Immutable, so that a rejected change leaves the history unchanged."""

    past: tuple[Step, ...] = ()
    future: tuple[Step, ...] = ()
    gesture: object = None
    discarded_future: tuple[Step, ...] = ()
    """The redo steps from before `gesture`, which cancelling it restores."""

    def record(self, before: Step, gesture: object = None) -> History:
        """Push `before`. Consecutive changes with the same `gesture`, a drag say, are one step."""
        if gesture is not None and gesture is self.gesture:
            return self
        past = (*self.past[1 - MAX_STEPS :], before if before.recorded else before.drop_run())
        past = _keep_longest_run(past)
        while _count_extra_bytes(past) > MAX_BYTES:
            past = past[1:]
        return History(past, (), gesture, self.future if gesture else ())

    def undo(self, current: Step) -> History:
        return History(self.past[:-1], (*self.future, current.drop_run()))

    def redo(self, current: Step) -> History:
        return History((*self.past, current.drop_run()), self.future[:-1])

    def cancel_gesture(self) -> History:
        return History(self.past[:-1], self.discarded_future)


def _keep_longest_run(past: tuple[Step, ...]) -> tuple[Step, ...]:
    """Drop every other run, to bound the memory."""
    longest = max(past, key=lambda step: step.recorded.update_count if step.recorded else -1)
    return tuple(
        step.drop_run() if step.recorded and step is not longest else step for step in past
    )


def _count_extra_bytes(past: tuple[Step, ...]) -> int:
    datasets = {step.experiment.dataset for step in past} - {past[-1].experiment.dataset}
    return sum(dataset.x.nbytes for dataset in datasets if dataset)


@dataclass(eq=False)
class Document:
    """The state that lasts from opening a dataset until opening another."""

    path: Path | None = None
    saved: Experiment | None = None
    """The content of the file at `path`, or the initial content of a new drawing."""
    file_version: FileVersion = None
    suspended: Change | None = None
    """In a lesson, the user's own experiment, which leaving the lesson restores."""
    raised_budgets: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    """By setting name: the user's value, and the value to which Continue raised it."""

    def raise_budget(self, settings: Settings, update_count: int) -> Settings:
        """Return `settings` with a budget beyond `update_count`, and record the user's values."""
        raised = settings.with_larger_limit(update_count)
        for name in ("max_epochs", "max_updates"):
            original, latest = self.raised_budgets.get(name, (None, None))
            if latest != getattr(settings, name):
                original = getattr(settings, name)
            self.raised_budgets[name] = original, getattr(raised, name)
        return raised

    def restore_budget(self, settings: Settings) -> Settings:
        """Return `settings` with the user's value for each budget that Continue set."""
        originals = {
            name: original
            for name, (original, latest) in self.raised_budgets.items()
            if getattr(settings, name) == latest
        }
        return replace(settings, **originals)


@dataclass(eq=False, kw_only=True)
class Change(Request):
    """The complete session state after a request, so that one request can supersede another."""

    document: Document = field(default_factory=Document)
    history: History = field(default_factory=History)
    preserves_viewport: bool = False

    @property
    def stem(self) -> str:
        """The stem of a suggested file name."""
        dataset = self.experiment.dataset
        return Path(self.document.path or (dataset.name if dataset else "")).stem or "perceptron"

    @property
    def has_unsaved_data(self) -> bool:
        saved, experiment = self.document.saved, self.experiment
        is_saved = saved and saved.dataset is experiment.dataset
        return experiment.settings.data == OWN_DATA and not is_saved

    @property
    def has_unsaved_picks(self) -> bool:
        saved, picks = self.document.saved, self.experiment.settings.picks
        return bool(picks) and not (saved and saved.settings.picks == picks)

    @property
    def has_unsaved_settings(self) -> bool:
        """Settings count only once there is a file that they differ from."""
        path, saved = self.document.path, self.document.saved
        return bool(path and saved and saved.settings != self.experiment.settings)

    @property
    def is_modified(self) -> bool:
        return self.has_unsaved_data or self.has_unsaved_picks or self.has_unsaved_settings


def are_picks_voided(old: Experiment, new: Experiment) -> bool:
    """Return whether the picks were dropped as a side effect of the change to `new`."""
    is_same_run = replace(old.settings, picks=()) == new.settings
    has_other_data = old.settings.data == OWN_DATA and old.dataset is not new.dataset
    return not new.settings.picks and (has_other_data or not is_same_run)
