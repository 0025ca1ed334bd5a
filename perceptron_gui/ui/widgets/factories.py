"""Functions that create labels and buttons, and a dialog of read-only text."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFontDatabase
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QLabel,
    QPlainTextEdit,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from perceptron_gui.ui.widgets.layouts import make_column

Button = QDialogButtonBox.StandardButton


def make_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Return a label that never interprets `text` as markup. `role` selects its style."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("role", role)
    return label


def make_note(name: str, role: str = "") -> QLabel:
    """Return a wrapping label with object name `name`, which a long word cannot widen."""
    label = make_label(role=role, wrap=True)
    label.setObjectName(name)
    label.setMinimumWidth(1)
    return label


def set_text_or_hide(label: QLabel, text: str) -> None:
    label.setText(text)
    label.setVisible(bool(text))


def escape_tooltip(text: str) -> str:
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>"


def escape_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


def make_tool_button(action: QAction, role: str = "", has_text: bool = False) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setProperty("role", role)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if has_text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def make_text_button(action: QAction, is_wide: bool = False) -> QToolButton:
    button = make_tool_button(action, "framed")
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
    if is_wide:
        button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return button


def make_check_box(text: str, name: str, tip: str) -> QCheckBox:
    """Like a button, it takes no focus from a click, so Space still plays after one."""
    box = QCheckBox(text)
    box.setObjectName(name)
    box.setToolTip(tip)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return box


def make_button_box(dialog: QDialog, buttons: Button) -> QDialogButtonBox:
    box = QDialogButtonBox(dialog)
    box.setStandardButtons(buttons)  # after parenting, so that the style sheet hides their icons
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    return box


class TextDialog(QDialog):
    """Shows `text` for copying, below an optional `note`."""

    def __init__(self, title: str, text: str, note: str = "", parent: QWidget | None = None):
        super().__init__(parent)
        self.setWindowTitle(title)
        self.note = make_label(wrap=True)
        self.text = QPlainTextEdit(text, readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(title)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.buttons = make_button_box(self, Button.Close)
        self.setLayout(make_column(self.note, self.text, self.buttons, margins=None))
        set_text_or_hide(self.note, note)
        self.resize(580, 190)
        self.finished.connect(self.deleteLater)
