"""Background jobs behind a progress dialog."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressDialog, QWidget

from perceptron_gui.i18n import _
from perceptron_gui.ui.state.tasks import Job, OnError, OnSuccess, Task


def run_with_progress(
    parent: QWidget,
    title: str,
    job: Job,
    failed: OnError,
    succeeded: OnSuccess[Any] = lambda _result: None,
    is_writing: bool = False,
) -> None:
    """Start `job`, and show a progress dialog if it is slow. If `is_writing`, closing waits."""
    task = Task(job, parent)
    task.is_writing = is_writing
    dialog = QProgressDialog(title, _("Cancel"), 0, 100, parent)
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.setMinimumDuration(400)
    dialog.setAutoReset(False)
    dialog.canceled.connect(task.cancel)
    task.progressed.connect(dialog.setValue)
    task.finished.connect(dialog.deleteLater)
    for signal, slot in ((task.succeeded, succeeded), (task.failed, failed)):
        signal.connect(dialog.reset)
        signal.connect(dialog.hide)
        signal.connect(slot)
    task.start()
