"""What every trainer offers."""

import time
from abc import ABC, abstractmethod
from enum import Enum, auto

from perceptron_gui.training.config import END
from perceptron_gui.training.outcome import Outcome
from perceptron_gui.training.replay import Replay


class ErrorReason(Enum):
    VALUES_TOO_LARGE = auto()
    VALUES_TOO_SMALL = auto()
    KERNEL_OVERFLOW = auto()
    PICK_NOT_MISCLASSIFIED = auto()
    TRACE_MISMATCH = auto()


class TrainingError(ValueError):
    """The data or the configuration cannot be trained. The caller words the message."""

    def __init__(self, reason: ErrorReason, pick: tuple[int, int] | None = None) -> None:
        super().__init__(reason.name)
        self.reason, self.pick = reason, pick


class Trainer(ABC):
    """Records into `replay.trace`, from wherever that has got to."""

    replay: Replay

    @property
    def ready_update_count(self) -> int:
        """How many of the trace's updates can be shown."""
        return self.replay.trace.update_count

    @property
    def outcome(self) -> Outcome | None:
        return self.replay.trace.outcome

    def train_to_end(self) -> None:
        while not self.outcome:
            self.advance()

    def advance_for(self, seconds: float, max_update: int = END) -> None:
        """Call `advance` for about `seconds`, and at least once if there is anything to do."""
        deadline = time.perf_counter() + seconds
        while not self.outcome and self.ready_update_count < max_update:
            self.advance(max_update)
            if time.perf_counter() >= deadline:
                break

    def resume(self) -> None:
        """Continue after a stop, with the budgets that `replay.config` has now."""
        self.replay.trace.outcome = None

    @abstractmethod
    def advance(self, max_update: int = END) -> None:
        """Train for a few milliseconds, up to `max_update`. The end of the run sets `outcome`."""

    @abstractmethod
    def stop(self) -> None:
        """End the run at its current update."""
