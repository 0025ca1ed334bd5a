"""The real window, driven as a user would, with a measurement of its event-loop stalls."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QEvent, QEventLoop, QObject, QSettings, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QFileDialog, QProgressDialog, QWidget

from perceptron_gui.ui.app.application import open_window
from perceptron_gui.ui.state.tasks import Task


def process_events(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_until(condition: Callable[[], object]) -> None:
    while not condition():
        process_events(0.001)


class PaintRecorder(QObject):
    def __init__(self) -> None:
        super().__init__()
        self.times: list[tuple[float, float]] = []
        """The wall-clock time and the UI thread's CPU time at each paint."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self.times.append((time.perf_counter(), time.thread_time()))
        return False


def measure_frames(widget: QWidget, seconds: float) -> tuple[float, float]:
    """Return the paints of `widget` a second, and the UI thread's CPU seconds for each."""
    widget.installEventFilter(recorder := PaintRecorder())
    process_events(seconds)
    widget.removeEventFilter(recorder)
    (start, cpu_start), *_others, (end, cpu_end) = recorder.times
    frame_count = len(recorder.times) - 1
    return frame_count / (end - start), (cpu_end - cpu_start) / frame_count


class Window(QObject):
    def __init__(self, arguments: list[str]) -> None:
        super().__init__()
        self.main = open_window(arguments)
        self.session, self.playhead = self.main.session, self.main.session.playhead
        self.paints: list[float] = []
        """The times at which the plot painted a different update or run."""
        self.longest_stall = 0.0
        self._paint_key: object = None
        self._last_tick = time.perf_counter()
        self._tick_timer = QTimer(self, interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._tick_timer.timeout.connect(self._record_stall)
        self._tick_timer.start()
        self.main.plot.canvas.installEventFilter(self)
        self.session.error_occurred.connect(print)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        snapshot = self.playhead.snapshot
        paint_key = snapshot and (snapshot.run, snapshot.update)
        if event.type() == QEvent.Type.Paint and paint_key and paint_key != self._paint_key:
            self._paint_key = paint_key
            self.paints.append(time.perf_counter())
        return False

    def wait_until_idle(self) -> None:
        """Wait until all work is done and drawn."""
        for _round in range(2):
            wait_until(lambda: not self._is_busy())
            process_events(0.005)

    def trigger_action(self, name: str, file: Path | None = None) -> None:
        """Trigger action `name`, accept any dialog, and answer a file dialog with `file`."""
        chosen = str(file), ""
        with (
            patch.object(QFileDialog, "getSaveFileName", lambda *_arguments: chosen),
            patch.object(QFileDialog, "getOpenFileName", lambda *_arguments: chosen),
        ):
            action = self.main.findChild(QAction, name)
            assert action, name
            action.trigger()
            if name == "open":
                self.wait_until_idle()
            for dialog in self.main.findChildren(QDialog):
                if dialog.isModal() and not isinstance(dialog, QProgressDialog):
                    self.wait_until_idle()
                    dialog.accept()

    def open_second_view(self, name: str) -> QWidget:
        """Split the window, show the view `name`, and return its canvas."""
        self.main.second.show_view(name)
        process_events(0.5)
        self.wait_until_idle()
        canvas = self.main.findChild(QWidget, "secondary_canvas")
        assert canvas, name
        return canvas

    def _is_busy(self) -> object:
        return (
            self.session.training.pending
            or self.playhead.is_fast_forwarding
            or self.main.findChild(Task)
        )

    def _record_stall(self) -> None:
        last, self._last_tick = self._last_tick, time.perf_counter()
        self.longest_stall = max(self.longest_stall, self._last_tick - last)


@contextmanager
def open_idle_window(arguments: str | list[str], tab: str = "updates") -> Iterator[Window]:
    """Yield an idle window that has its own temporary preferences."""
    with tempfile.TemporaryDirectory() as directory:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, directory)
        window = Window(arguments.split() if isinstance(arguments, str) else arguments)
        wait_until(lambda: window.playhead.snapshot)
        window.trigger_action(f"show_{tab}")
        window.wait_until_idle()
        process_events(0.5)
        window.paints.clear()
        yield window
        window.main.close_without_asking()
        window.main.deleteLater()
        window.deleteLater()
        process_events(0.05)
