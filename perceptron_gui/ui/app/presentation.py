"""Presentation mode: full screen, without the controls, and scaled to the screen's size."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QSplitter, QWidget

from perceptron_gui.ui.actions.registry import Actions
from perceptron_gui.ui.panels.side_pane import SidePane
from perceptron_gui.ui.state.view_state import ViewState
from perceptron_gui.ui.widgets.factories import make_text_button

BASE_WIDTH, BASE_HEIGHT = 1024, 576
"""The screen shows what an unscaled window of this size would."""
PANE_SIZES = [6600, 3400]  # relative widths of the plot and the side pane


class Presentation(QObject):
    about_to_start = Signal()
    scaled = Signal()

    def __init__(
        self, window: QWidget, panes: QSplitter, side: SidePane, state: ViewState, actions: Actions
    ) -> None:
        super().__init__(window)
        self._window, self._splitter, self._side = window, panes, side
        self._view_state, self._actions = state, actions
        self.scale = 1.0
        actions["present"].toggled.connect(self._set_presenting)
        self._leave = actions.connect("leave_presentation", actions["present"].toggle)
        self._leave.setEnabled(False)
        self.leave_button = make_text_button(self._leave)
        self.leave_button.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_scale()
        return False

    def _set_presenting(self, is_presenting: bool) -> None:
        self._view_state.is_presenting = is_presenting
        self._leave.setEnabled(is_presenting)
        self.leave_button.setVisible(is_presenting)
        # Qt would ignore two enabled actions with the same shortcut.
        stop_key = QKeySequence() if is_presenting else self._leave.shortcut()
        self._actions["stop"].setShortcut(stop_key)
        if is_presenting:
            self._enter_full_screen()
        else:
            self._leave_full_screen()

    def _enter_full_screen(self) -> None:
        window, controls = self._window, self._actions["show_controls"]
        self.about_to_start.emit()
        self._previous = window.windowState(), self._splitter.saveState(), controls.isChecked()
        controls.setChecked(False)
        self._side.request_single_view(self, True)
        self._splitter.setSizes(PANE_SIZES)
        window.installEventFilter(self)
        window.setWindowState(Qt.WindowState.WindowFullScreen)
        self._fit_scale()

    def _leave_full_screen(self) -> None:
        window_state, splitter_state, shows_controls = self._previous
        self._window.removeEventFilter(self)
        self._set_scale(1.0)
        self._side.request_single_view(self, False)
        self._actions["show_controls"].setChecked(shows_controls)
        self._window.setWindowState(window_state)
        self._splitter.restoreState(splitter_state)

    def _fit_scale(self) -> None:
        scale = min(self._window.width() / BASE_WIDTH, self._window.height() / BASE_HEIGHT)
        self._set_scale(max(1.0, round(scale, 2)))

    def _set_scale(self, scale: float) -> None:
        if scale != self.scale:
            self.scale = scale
            self.scaled.emit()
