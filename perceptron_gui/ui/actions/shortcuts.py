"""The list of shortcuts, read from the menus."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from perceptron_gui.i18n import _
from perceptron_gui.ui.actions.mnemonics import strip_mnemonic
from perceptron_gui.ui.widgets.factories import Button, make_button_box, make_label
from perceptron_gui.ui.widgets.layouts import make_column, resize_within_screen


def iterate_actions(owner: QWidget) -> Iterator[QAction]:
    """Yield the actions of `owner`, a menu or a window, including those of its submenus."""
    for action in owner.actions():
        if isinstance(submenu := action.menu(), QMenu):
            yield from iterate_actions(submenu)
        elif not action.isSeparator():
            yield action


class ShortcutsDialog(QDialog):
    def __init__(self, groups: dict[str, QWidget], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Keyboard Shortcuts"))
        self.list = QTreeWidget(columnCount=3)
        self.list.setRootIsDecorated(False)
        self.list.setItemsExpandable(False)
        self.list.setHeaderHidden(True)
        self.list.setAccessibleName(self.windowTitle())
        self.list.setAlternatingRowColors(True)
        for title, owner in groups.items():
            if actions := list(filter(QAction.shortcuts, iterate_actions(owner))):
                self._add_group(strip_mnemonic(title), [*map(_create_item, actions)])
        self.list.expandAll()
        for index in range(2):
            self.list.resizeColumnToContents(index)
            self.list.setColumnWidth(index, self.list.columnWidth(index) + 16)
        note = _(
            "Tab goes from control to control. There, Space presses a button, Alt+Down opens a "
            "list, and the arrows and Enter choose in a table."
        )
        buttons = make_button_box(self, Button.Close)
        note_label = make_label(note, "hint", wrap=True)
        self.setLayout(make_column(self.list, note_label, buttons, margins=None))
        resize_within_screen(self, 880, 660)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def _add_group(self, title: str, items: list[QTreeWidgetItem]) -> None:
        group, bold = QTreeWidgetItem(self.list, [title]), self.font()
        bold.setBold(True)
        group.setFont(0, bold)
        group.addChildren(items)


def _create_item(action: QAction) -> QTreeWidgetItem:
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    tip = action.toolTip().removesuffix(f" ({keys})")
    return QTreeWidgetItem([strip_mnemonic(action.text()), keys, tip])
