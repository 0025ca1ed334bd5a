"""The preview of an export, rendered off the UI thread."""

from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QBuffer, QByteArray, QObject, QRect, Qt, Signal
from PySide6.QtGui import QImage, QMovie, QPainter, QPaintEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from perceptron_gui.errors import InputError, Progress
from perceptron_gui.figures.animation import Timeline
from perceptron_gui.i18n import _
from perceptron_gui.ui.state.tasks import Job, Task
from perceptron_gui.ui.widgets.layouts import make_column

INCHES_PER_METER = 39.37
PROGRESS_BAR_HEIGHT = 4
_RENDER_LOCK = Lock()


class Rendering(NamedTuple):
    image: QImage
    has_legend: bool = True
    gif: bytes = b""
    timeline: Timeline | None = None


class DraftSender(QObject):
    """Lets a job show an image before it ends. It has no parent, so it outlives the dialog."""

    image_ready = Signal(QImage)


def serialize_job(job: Job) -> Job:
    """Make `job` wait for a cancelled preview to end, since mathtext is not thread-safe."""

    def run_job(progress: Progress) -> Any:
        with _RENDER_LOCK:
            progress(0)
            return job(progress)

    return run_job


def convert_to_image(pixels: NDArray[np.uint8], dpi: float) -> QImage:
    """`pixels` is RGBA, of shape (height, width, 4)."""
    height, width, _channels = pixels.shape
    image = QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888).copy()
    image.setDotsPerMeterX(round(dpi * INCHES_PER_METER))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


class ExportPreview(QWidget):
    """Shows the `Rendering` of the latest job. The previous one stays, dimmed, until then."""

    rendered = Signal(Rendering)
    failed = Signal(InputError)

    def __init__(self, task_owner: QWidget) -> None:
        """`task_owner` must outlive the dialog, which closes without waiting for its task."""
        super().__init__()
        self.setObjectName("export_preview")
        self.setAccessibleName(_("Preview"))
        self.setMinimumSize(320, 240)
        self.image, self._scaled_image = QImage(), QImage()
        self.is_current = False
        self._task_owner = task_owner
        self._task: Task | None = None
        self._next_job: Job | None = None
        self.draft_sender = DraftSender()
        self.draft_sender.image_ready.connect(self.show_image)
        self._buffer, self._movie = QBuffer(), QMovie()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(_("Preview"))
        self._bar.setFixedHeight(PROGRESS_BAR_HEIGHT)
        self.setLayout(make_column(None, self._bar))

    def start(self, job: Job) -> None:
        self.stop()
        self._next_job = job
        self._bar.setRange(0, 0)
        self._bar.show()
        if not self._task:
            self._start_next_job()

    def stop(self) -> None:
        self._next_job, self.is_current = None, False
        self._movie.stop()
        self._bar.hide()
        if self._task:
            self._task.cancel()
        self.update()

    def show_image(self, image: QImage) -> None:
        self.image, self._scaled_image = image, QImage()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.rect().adjusted(1, 1, -1, -2 * PROGRESS_BAR_HEIGHT)
        with QPainter(self) as painter:
            if self.image.isNull():
                if self._bar.isVisible():
                    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, _("Drawing the preview…"))
                return
            target = QRect()
            target.setSize(
                self.image.size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            target.moveCenter(area.center())
            if self._scaled_image.size() != (size := target.size() * self.devicePixelRatioF()):
                smooth = Qt.TransformationMode.SmoothTransformation
                self._scaled_image = self.image.scaled(size, mode=smooth)
            painter.setOpacity(1 if self.is_current else 0.6)
            painter.drawImage(target, self._scaled_image)
            painter.setPen(self.palette().mid().color())
            painter.drawRect(target.adjusted(-1, -1, 0, 0))

    def _start_next_job(self) -> None:
        job, self._next_job, self._task = self._next_job, None, None
        if job:
            self._task = task = Task(serialize_job(job), self._task_owner)
            task.progressed.connect(self._show_progress)
            task.succeeded.connect(self._show_rendering)
            task.failed.connect(self._bar.hide)
            task.failed.connect(self.failed)
            task.finished.connect(self._start_next_job)
            task.start()

    def _show_progress(self, percent: int) -> None:
        self._bar.setMaximum(100 if percent else 0)
        self._bar.setValue(percent)

    def _show_rendering(self, rendering: Rendering) -> None:
        self.is_current = True
        self._bar.hide()
        self.show_image(rendering.image)
        if rendering.gif:
            buffer = QBuffer()
            buffer.setData(QByteArray(rendering.gif))
            self._movie = QMovie(buffer, QByteArray(b"gif"))
            self._buffer = buffer  # a movie does not own its device
            self._movie.frameChanged.connect(self._show_frame)
            self._movie.start()
        self.rendered.emit(rendering)

    def _show_frame(self) -> None:
        self.show_image(self._movie.currentImage())
