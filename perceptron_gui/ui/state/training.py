"""The UI thread's handle on the worker: it limits queued slices and drops stale signals."""

from PySide6.QtCore import QObject, QThread, Signal, Slot

from perceptron_gui.concurrency import STACK_SIZE_BYTES
from perceptron_gui.errors import InputError
from perceptron_gui.experiment.experiment import Experiment
from perceptron_gui.experiment.run import Run
from perceptron_gui.experiment.settings import Settings
from perceptron_gui.training.outcome import Outcome
from perceptron_gui.ui.state.worker import Request, Worker

SLICES_IN_FLIGHT = 2  # the second keeps the worker busy while a frame is drawn


class Training(QObject):
    started = Signal(Request, Experiment)
    failed = Signal(object)
    """With the `InputError`, or None after a cancel."""
    progressed = Signal(int)
    trace_extended = Signal()
    """`update_count` or `outcome` changed."""

    _start = Signal(Request)
    _advance = Signal(Request, int, bool)
    _stop = Signal(Request)
    _resume = Signal(Request, Settings)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.run: Run | None = None
        self.update_count = 0
        """The number of updates that the worker has delivered."""
        self.outcome: Outcome | None = None
        self._running: Request | None = None
        self._preparing: Request | None = None
        self._waiting: Request | None = None
        self._until, self._fast_forward, self._in_flight = 0, False, 0

        self.worker = worker = Worker()
        self.worker_thread = QThread(self)
        self.worker_thread.setStackSize(STACK_SIZE_BYTES)
        worker.moveToThread(self.worker_thread)
        self._start.connect(worker.start)
        self._advance.connect(worker.advance)
        self._stop.connect(worker.stop)
        self._resume.connect(worker.resume)
        worker.progressed.connect(self._on_progressed)
        worker.started.connect(self._on_started)
        worker.start_failed.connect(self._on_start_failed)
        worker.updated.connect(self._on_updated)
        worker.finished.connect(self._on_finished)
        worker.slice_finished.connect(self._on_slice_finished)
        worker.training_failed.connect(self._on_training_failed)
        self.worker_thread.start()

    @property
    def pending(self) -> Request | None:
        """The latest request that has neither started nor failed."""
        return self._waiting or self._preparing

    def start(self, request: Request, cancel_earlier: bool = True) -> None:
        if self._preparing:
            self._preparing.cancelled |= cancel_earlier
            self._waiting = request
        else:
            self._preparing = request
            self._start.emit(request)

    def cancel(self) -> None:
        self._waiting = None
        if self._preparing:
            self._preparing.cancelled = True

    def request_updates(self, until: int, fast_forward: bool) -> None:
        """Train up to update `until`. `fast_forward` signals each slice instead of each update."""
        self._until, self._fast_forward = until, fast_forward
        self._queue_slices()

    def stop(self) -> None:
        self._until = 0
        if self._running:
            self._stop.emit(self._running)

    def resume(self, settings: Settings) -> None:
        self.outcome = None
        self._resume.emit(self._running, settings)

    def close(self) -> None:
        self.cancel()
        self._running = self._preparing = None
        self.worker_thread.quit()
        self.worker_thread.wait()

    def _queue_slices(self) -> None:
        if self._running and not self.outcome and self.update_count < self._until:
            while self._in_flight < SLICES_IN_FLIGHT:
                self._in_flight += 1
                self._advance.emit(self._running, self._until, self._fast_forward)

    def _start_next(self) -> None:
        self._preparing, self._waiting = self._waiting, None
        if self._preparing:
            self._start.emit(self._preparing)

    @Slot(Request, int)
    def _on_progressed(self, request: Request, percent: int) -> None:
        if request is self._preparing:
            self.progressed.emit(percent)

    @Slot(Request, Experiment, Run, int, object)
    def _on_started(
        self, request: Request, prepared: Experiment, run: Run, count: int, outcome: Outcome | None
    ) -> None:
        if request is self._preparing:
            self._running, self._until, self._in_flight = request, 0, 0
            self.run, self.update_count, self.outcome = run, count, outcome
            self._start_next()
            self.started.emit(request, prepared)

    @Slot(Request, object)
    def _on_start_failed(self, request: Request, error: InputError | None) -> None:
        if request is self._preparing:
            self._start_next()
            self.failed.emit(None if self.pending else error)

    @Slot(Request, int, int)
    def _on_updated(self, request: Request, first: int, last: int) -> None:
        if request is self._running:
            self.update_count = last

    @Slot(Request, object)
    def _on_finished(self, request: Request, outcome: Outcome | None) -> None:
        if request is self._running:
            self.outcome = outcome
            self.trace_extended.emit()

    @Slot(Request)
    def _on_slice_finished(self, request: Request) -> None:
        if request is self._running:
            self._in_flight -= 1
            self.trace_extended.emit()
            self._queue_slices()

    @Slot(Request, InputError)
    def _on_training_failed(self, request: Request, error: InputError) -> None:
        if request is self._running:
            self.failed.emit(error)
