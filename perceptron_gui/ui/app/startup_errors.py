"""Report errors that precede the window, in a process with no display or no standard error."""

import os
import sys
from typing import NoReturn, override

from PySide6 import QtCore
from PySide6.QtCore import QCoreApplication, QMessageLogContext, Qt, QtMsgType
from PySide6.QtWidgets import QApplication, QMessageBox

from perceptron_gui.cli.arguments import Parser
from perceptron_gui.i18n import _
from perceptron_gui.ui.widgets.factories import TextDialog
from perceptron_gui.ui.widgets.layouts import resize_within_screen


def ensure_application() -> QCoreApplication:
    """Return the application, creating it if needed. Exit with status 1 if there is no display."""
    if application := QApplication.instance():
        return application
    QtCore.qInstallMessageHandler(_handle_startup_message)
    try:
        return QApplication(sys.argv[:1])
    finally:
        QtCore.qInstallMessageHandler(None)


def _handle_startup_message(level: QtMsgType, context: QMessageLogContext, text: str) -> None:
    if level != QtMsgType.QtFatalMsg:
        print(QtCore.qFormatLogMessage(level, context, text), file=sys.stderr)
        return
    message = _(
        "Cannot open the window: Qt could not connect to a display. Start it in a desktop "
        "session, or use perceptron-cli, which needs no display."
    )
    print(f"perceptron-gui: {message}", file=sys.stderr, flush=True)
    os._exit(1)  # Qt calls abort() when this handler returns, also after an exception


class DialogParser(Parser):
    """Shows errors and help in dialogs. On Windows a gui-script has no standard streams."""

    @override
    def print_help(self, file: object = None) -> None:
        ensure_application()
        dialog = TextDialog(self.prog, self.format_help())
        resize_within_screen(dialog, 800, 600)
        dialog.exec()

    @override
    def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
        if message:
            ensure_application()
            dialog = QMessageBox(QMessageBox.Icon.Critical, self.prog, message.strip())
            dialog.setTextFormat(Qt.TextFormat.PlainText)
            dialog.exec()
        sys.exit(status)
