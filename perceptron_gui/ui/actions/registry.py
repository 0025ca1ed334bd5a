"""Builds the declared actions and menus."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from perceptron_gui.i18n import _
from perceptron_gui.ui.actions import declarations
from perceptron_gui.ui.actions.declarations import ACTIONS, ActionSpec, MenuSpec
from perceptron_gui.ui.widgets.factories import escape_tooltip

type Callback = Callable[[], object]
type Confirm = Callable[..., None]
"""`ExperimentFiles.confirm_discard`, for a part that needs nothing else of that class."""

MENU_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}
"""By action name. macOS otherwise infers a role from the text: any "退出…" replaces Quit."""
EXTRA_BINDINGS = {QKeySequence.StandardKey.ZoomIn: ["Ctrl+="]}  # "+" needs Shift on many layouts


class Actions:
    """The actions and menus of one window's menu bar, by name."""

    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self._actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        for spec in declarations.MENU_BAR:
            window.menuBar().addMenu(self._create_menu(spec))

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def connect(self, name: str, callback: Callback) -> QAction:
        """Call `callback()` when action `name` is triggered, and return the action."""
        self[name].triggered.connect(lambda: callback())
        return self[name]

    def add(self, menu_name: str, name: str, spec: ActionSpec, callback: Callback) -> None:
        """Append an action that is known only at run time to the first group of a menu."""
        menu = self.menus[menu_name]
        self._actions[name] = action = create_action(self._window, name, callback, spec)
        if separators := [entry for entry in menu.actions() if entry.isSeparator()]:
            menu.insertAction(separators[0], action)
        else:
            menu.addAction(action)

    def _create_menu(self, spec: MenuSpec) -> QMenu:
        self.menus[spec.name] = menu = QMenu(_(spec.title), self._window, toolTipsVisible=True)
        for entry in spec.entries:
            if isinstance(entry, MenuSpec):
                menu.addMenu(self._create_menu(entry))
            elif entry is None:
                menu.addSeparator()
            else:
                self._actions[entry] = create_action(self._window, entry)
                menu.addAction(self[entry])
        return menu


def create_action(
    owner: QWidget, name: str, callback: Callback | None = None, spec: ActionSpec | None = None
) -> QAction:
    """Create a translated action from `spec`, by default `ACTIONS[name]`."""
    spec = spec or ACTIONS[name]
    action = QAction(_(spec.text), owner, checkable=spec.checkable)
    action.setObjectName(spec.object_name or name)
    action.setMenuRole(MENU_ROLES.get(name, QAction.MenuRole.NoRole))
    if spec.icon_text:
        action.setIconText(_(spec.icon_text))
    tip = _(spec.tip)
    if spec.shortcut:
        action.setShortcuts(_list_bindings(spec.shortcut))
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        tip = f"{tip} ({keys})" if keys else tip
    action.setToolTip(escape_tooltip(tip) if spec.wraps_tip else tip)
    if callback:
        action.triggered.connect(lambda: callback())
    return action


def _list_bindings(shortcut: str | QKeySequence.StandardKey) -> list[QKeySequence]:
    """Return each key sequence once, the primary first. Qt ignores one that is bound twice."""
    if isinstance(shortcut, str):
        return [QKeySequence(shortcut)]
    bindings = QKeySequence.keyBindings(shortcut)
    extra_bindings = map(QKeySequence, EXTRA_BINDINGS.get(shortcut, []))
    return bindings + [binding for binding in extra_bindings if binding not in bindings]
