"""Use by keyboard: Tab follows the layout, the focus shows, and a control keeps its own keys."""

from collections.abc import Iterator
from functools import cache, cmp_to_key

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFrame,
    QScrollArea,
    QTabBar,
    QWidget,
)

from perceptron_gui.ui.controls.transport import SpeedSlider

Key = Qt.Key
Modifier = Qt.KeyboardModifier
HORIZONTAL_KEYS = Key.Key_Left, Key.Key_Right
OWN_KEYS: dict[type[QWidget], tuple[Key, ...]] = {
    QAbstractButton: (Key.Key_Space,),
    QTabBar: HORIZONTAL_KEYS,
    SpeedSlider: (*HORIZONTAL_KEYS, Key.Key_Home, Key.Key_End),
    QAbstractItemView: (*HORIZONTAL_KEYS, Key.Key_Home, Key.Key_End),
}
"""In other widgets these keys are transport shortcuts."""


class KeyboardFilter(QObject):
    """It watches only the focused widget: a filter on the application would see every event."""

    def on_focus_changed(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
            if ring := _find_focus_ring(old):
                ring.hide()
        if new:
            new.installEventFilter(self)
            if new.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
                _show_focus_ring(new)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(watched, QWidget):
            return False
        if event.type() == QEvent.Type.Resize and (ring := _find_focus_ring(watched)):
            ring.resize(watched.size())
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.ShortcutOverride and _is_own_key(watched, event):
            event.accept()
            return True
        return event.type() == QEvent.Type.KeyPress and _handle_tab_key(watched, event)


@cache
def install_keyboard_filter() -> None:
    application = QCoreApplication.instance()
    if isinstance(application, QApplication):
        application.focusChanged.connect(KeyboardFilter(application).on_focus_changed)


def _handle_tab_key(widget: QWidget, event: QKeyEvent) -> bool:
    """Handle Tab in reading order. Qt uses creation order, and tabs are built lazily."""
    has_other_modifier = event.modifiers() & ~Modifier.ShiftModifier
    if event.key() not in (Key.Key_Tab, Key.Key_Backtab) or has_other_modifier:
        return False
    window, is_backward = widget.window(), event.key() == Key.Key_Backtab or bool(event.modifiers())
    stops = list(_iterate_tab_stops(window))
    if widget not in stops or QApplication.activePopupWidget():
        return False
    target = stops[(stops.index(widget) + (-1 if is_backward else 1)) % len(stops)]
    window.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    reason = Qt.FocusReason
    target.setFocus(reason.BacktabFocusReason if is_backward else reason.TabFocusReason)
    for area in window.findChildren(QScrollArea):
        area.ensureWidgetVisible(target)  # it ignores a widget that is not its own
    return True


def _iterate_tab_stops(widget: QWidget) -> Iterator[QWidget]:
    """Yield the focusable widgets in `widget`, in reading order."""
    accepts_tab = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
    if accepts_tab and widget.isEnabled() and not widget.focusProxy():
        yield widget
    if not isinstance(widget, QComboBox | QAbstractSpinBox | QAbstractItemView):
        parts = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        shown = (part for part in parts if part.isVisible() and not part.isWindow())
        for part in sorted(shown, key=cmp_to_key(_compare_reading_order)):
            yield from _iterate_tab_stops(part)


def _compare_reading_order(first: QWidget, second: QWidget) -> int:
    one, other = first.geometry(), second.geometry()
    pairs = (one, other), (other, one)
    is_same_line = any(outer.top() < inner.center().y() < outer.bottom() for outer, inner in pairs)
    return one.left() - other.left() if is_same_line else one.top() - other.top()


def _is_own_key(widget: QWidget, event: QKeyEvent) -> bool:
    is_unmodified = not event.modifiers() & ~Modifier.KeypadModifier
    widget_classes = tuple(cls for cls, keys in OWN_KEYS.items() if event.key() in keys)
    return is_unmodified and isinstance(widget, widget_classes)


def _find_focus_ring(widget: QWidget) -> QFrame | None:
    return widget.findChild(QFrame, "focus_ring", Qt.FindChildOption.FindDirectChildrenOnly)


def _show_focus_ring(widget: QWidget) -> None:
    ring = _find_focus_ring(widget) or QFrame(widget)
    ring.setObjectName("focus_ring")
    ring.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    ring.resize(widget.size())
    ring.show()
    ring.raise_()
