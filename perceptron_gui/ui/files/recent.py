"""The menu of recently opened files."""

from collections.abc import Callable
from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from perceptron_gui.i18n import _
from perceptron_gui.ui.state.preferences import get_preferences
from perceptron_gui.ui.widgets.factories import escape_mnemonic, escape_tooltip

MAX_RECENT = 10


class RecentFiles(QObject):
    def __init__(self, menu: QMenu, open_path: Callable[[Path], object]) -> None:
        super().__init__(menu)
        self.menu = menu
        menu.triggered.connect(lambda action: open_path(Path(action.data())))
        menu.aboutToShow.connect(self._fill_menu)

    def add_path(self, path: Path) -> None:
        paths = dict.fromkeys([str(path.absolute()), *_get_recent_paths()])
        get_preferences().setValue("recent", list(paths)[:MAX_RECENT])

    def _fill_menu(self) -> None:
        self.menu.clear()
        for path in _get_recent_paths():
            action = self.menu.addAction(escape_mnemonic(Path(path).name))
            action.setData(path)
            action.setToolTip(escape_tooltip(path))
        if self.menu.isEmpty():
            self.menu.addAction(_("Nothing yet")).setEnabled(False)


def _get_recent_paths() -> list[str]:
    return cast(list[str], get_preferences().value("recent", [], list))
