"""The settings that differ from their defaults, each as a button that resets it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QToolButton, QWidget

from perceptron_gui.formatting import shorten_text
from perceptron_gui.i18n import _
from perceptron_gui.presenters.changed_settings import find_changed_settings, format_setting
from perceptron_gui.ui.actions.registry import Actions
from perceptron_gui.ui.state.session import Session
from perceptron_gui.ui.widgets.factories import escape_mnemonic, escape_tooltip, make_tool_button

MARGIN, SPACING = 12, 4
MAX_CHIP_CHARACTERS = 40


class ChangedSettings(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("changed_settings")
        self.setAccessibleName(_("Changed settings"))
        self._session = session
        self._labels: dict[str, str] | None = None
        self._chips: list[QToolButton] = []
        self._restore_defaults = actions.connect("restore_defaults", session.restore_defaults)
        self._restore_button = make_tool_button(self._restore_defaults, "link")
        self._restore_button.setParent(self)
        session.changed.connect(self._update_chips)
        self._update_chips()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._wrap_buttons()

    def _update_chips(self) -> None:
        if self._session.is_dragging:  # a new line of chips would move the plot
            return
        names = find_changed_settings(self._session.requested)
        self._restore_defaults.setEnabled(bool(names))
        labels = {name: format_setting(self._session.settings, name) for name in names}
        if labels == self._labels:
            return
        self._labels = labels
        for chip in self._chips:
            chip.hide()
            chip.deleteLater()
        self._chips = [self._create_chip(name, label) for name, label in labels.items()]
        self.setAccessibleDescription("; ".join(labels.values()))
        self._wrap_buttons()
        self.setHidden(not labels)

    def _create_chip(self, name: str, label: str) -> QToolButton:
        chip = QToolButton(self)
        chip.setObjectName(f"reset_{name}")
        chip.setProperty("role", "chip")
        chip.setText(f"{escape_mnemonic(shorten_text(label, MAX_CHIP_CHARACTERS))}  ×")
        chip.setToolTip(escape_tooltip(_("{setting}. Click to reset it.").format(setting=label)))
        chip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        chip.clicked.connect(partial(self._reset_setting, name))
        chip.show()
        return chip

    def _wrap_buttons(self) -> None:
        """Position the buttons from left to right, in as many lines as the width requires."""
        buttons = [*self._chips, self._restore_button]
        line_height = max(button.sizeHint().height() for button in buttons)
        x, y = MARGIN, SPACING
        for button in buttons:
            width = button.sizeHint().width()
            if x > MARGIN and x + width > self.width() - MARGIN:
                x, y = MARGIN, y + line_height + SPACING
            button.setGeometry(x, y, width, line_height)
            x += width + SPACING
        self.setFixedHeight(y + line_height)

    def _reset_setting(self, name: str) -> None:
        defaults = find_changed_settings(self._session.requested)
        if name in defaults:
            self._session.change_settings(**{name: defaults[name]})
