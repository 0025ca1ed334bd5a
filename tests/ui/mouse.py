"""A double click with the events that a window system sends."""

from PySide6.QtWidgets import QApplication

from tests.ui.driver import LEFT


def double_click(app, position):
    """Double-click at `position` of the main plot, and return the menu that opens, if any."""
    app.qtbot.mouseClick(app.canvas, LEFT, pos=position)
    app.qtbot.mouseDClick(app.canvas, LEFT, pos=position)
    app.qtbot.mouseRelease(app.canvas, LEFT, pos=position)
    return QApplication.activePopupWidget()
