"""Uncaught exceptions: their handler, and a dialog with the traceback and a way to save."""

import platform
import sys
import threading
import traceback
from collections.abc import Callable
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from perceptron_gui.i18n import _
from perceptron_gui.ui.actions.registry import Callback
from perceptron_gui.ui.widgets.factories import TextDialog


class ExceptionDialog(TextDialog):
    def __init__(self, parent: QWidget, save_as: Callable[[Callback], object]) -> None:
        advice = _(
            "This is an error in Perceptron Lab, not in your data. Save your experiment now. "
            "You can then continue, or restart the program."
        )
        system = f"Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}\n"
        super().__init__(_("Internal error"), system, advice, parent)
        self.setModal(True)
        self.text.setAccessibleName(_("Details"))
        self.save = self.buttons.addButton(_("Save As…"), self.buttons.ButtonRole.ActionRole)
        self.copy = self.buttons.addButton(_("Copy Details"), self.buttons.ButtonRole.ActionRole)
        # Under a new name, since what is in memory may be worse than the last file.
        self.save.clicked.connect(lambda: save_as(self._on_saved))
        self.copy.clicked.connect(self._copy_details)
        self.save.setDefault(True)
        self.save.setFocus()
        self.resize(660, 380)

    def _copy_details(self) -> None:
        QGuiApplication.clipboard().setText(self.text.toPlainText())

    def _on_saved(self) -> None:
        self.note.setText(_("Your experiment is saved."))


class ExceptionHandler(QObject):
    """Calls `callback(details, is_first)` on the UI thread for any uncaught exception."""

    _raised = Signal(str, str)

    def __init__(self, callback: Callable[[str, bool], None], parent: QObject | None) -> None:
        super().__init__(parent)
        self._callback = callback
        self._seen: set[str] = set()
        # Queued: the exception may be on another thread, or in the middle of painting.
        self._raised.connect(self._report_exception, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = self._handle_exception
        threading.excepthook = lambda arguments: self._handle_exception(*arguments[:3])

    def _handle_exception(
        self, _type: object, error: BaseException | None, stack: TracebackType | None
    ) -> None:
        location = f"{type(error)} {traceback.format_tb(stack)[-1:]}"
        self._raised.emit(location, "".join(traceback.format_exception(None, error, stack)))

    def _report_exception(self, location: str, details: str) -> None:
        is_first = location not in self._seen  # an exception in a timer or a paint event recurs
        self._seen.add(location)
        if is_first and sys.stderr:
            sys.stderr.write(details)
        self._callback(details, is_first)
