"""The controls of one weight: its typeset symbol, its value, and a slider centered on 0."""

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QEnterEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QLineEdit, QSizePolicy, QSlider, QWidget

from perceptron_gui.formatting import format_number
from perceptron_gui.ui.editing.snapping import choose_limit, choose_step, snap_value
from perceptron_gui.ui.widgets.appearance import get_system_theme
from perceptron_gui.ui.widgets.typesetting import typeset_formula

Key = Qt.Key
KEY_STEPS = {Key.Key_Left: -1, Key.Key_Down: -1, Key.Key_Right: 1, Key.Key_Up: 1}
HANDLE_RADIUS = 7
SYMBOL_SCALE = 1.35


class SymbolLabel(QWidget):
    hovered = Signal(str)
    """With `symbol`, or an empty string once the pointer has left."""

    def __init__(self, symbol: str) -> None:
        super().__init__()
        self.symbol, self._formula = symbol, typeset_formula(symbol)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)

    def set_name(self, name: str) -> None:
        self._formula = typeset_formula(f"{name} =")
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(round(self._formula.width * self._get_em()), round(self._get_em()))

    def enterEvent(self, event: QEnterEvent) -> None:
        self.hovered.emit(self.symbol)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit("")

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, metrics = get_system_theme(), self.fontMetrics()
        origin = QPointF(0, (self.height() + metrics.ascent() - metrics.descent() + 1) // 2)
        with QPainter(self) as painter:
            self._formula.draw(
                painter, origin, self._get_em(), lambda name: QColor(theme.get_symbol_color(name))
            )

    def _get_em(self) -> float:
        return SYMBOL_SCALE * self.fontInfo().pixelSize()


class ValueBox(QLineEdit):
    edited = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "inline")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._widest_text = ""
        self.editingFinished.connect(self._on_finished)

    def reserve_width(self, text: str) -> None:
        """Be as wide as `text`, until a longer value is shown."""
        self._widest_text = text
        self.updateGeometry()

    def show_value(self, value: float) -> None:
        text = format_number(value if abs(value) >= 100 else float(f"{value:.3g}"), 3)
        if text != self.text() and not self.isModified():
            self.setText(text)
            self.setCursorPosition(0)
            if len(text) > len(self._widest_text):
                self.reserve_width(text)

    def sizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance(self._widest_text) + 10,
            super().sizeHint().height(),
        )

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Key.Key_Space:
            self._on_finished()
            event.ignore()  # no number holds a space, so it is left to mean Play
            return False
        return super().event(event)

    def _on_finished(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.edited.emit(self.text())


class WeightSlider(QSlider):
    """Its integer value counts steps from 0. Its range grows to hold any weight that it shows."""

    edited = Signal(float)
    key_pressed = Signal()
    """Before the first `edited` of a key press; not again while the key repeats."""
    cancelled = Signal()
    """Esc was pressed during a drag. `sliderReleased` follows."""

    def __init__(self, symbol: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, the arrows still step the run
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumWidth(4 * HANDLE_RADIUS)
        self._symbol, self._weight, self._limit, self._step = symbol, 0.0, 1.0, 1.0
        self._prefers_integers = False
        self._press_x = self._handle_offset = 0.0
        self._has_moved = False
        self._previous_focus: QWidget | None = None
        self.valueChanged.connect(self._on_value_changed)

    def reset_range(self, magnitude: float, prefers_integers: bool) -> None:
        """Make the range hold ±`magnitude`."""
        self._limit, self._prefers_integers = choose_limit(magnitude), prefers_integers
        self._step = choose_step(2 * self._limit, prefers_integers)
        count = round(self._limit / self._step)
        self.blockSignals(True)
        self.setRange(-count, count)
        self.blockSignals(False)

    def show_weight(self, weight: float) -> None:
        if abs(weight) >= self._limit and not self.isSliderDown():
            self.reset_range(abs(weight), self._prefers_integers)
        self._weight = min(max(weight, -self._limit), self._limit)
        self.blockSignals(True)
        self.setValue(round(self._weight / self._step))
        self.blockSignals(False)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(60, 2 * HANDLE_RADIUS + 2)

    def event(self, event: QEvent) -> bool:
        is_override = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if is_override and (self.isSliderDown() or _count_steps(event)):
            event.accept()
            return True
        if event.type() in (QEvent.Type.FocusOut, QEvent.Type.Hide):  # no release may follow
            self.setSliderDown(False)
        if event.type() == QEvent.Type.Wheel:
            event.ignore()  # scrolling past it must not restart the run
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.isSliderDown():
            if event.key() == Key.Key_Escape:
                self.cancelled.emit()
                self._release_handle()
        elif steps := _count_steps(event):
            if not event.isAutoRepeat():
                self.key_pressed.emit()
            self.setValue(self.value() + steps)
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self._previous_focus = QApplication.focusWidget()
        self.setFocus()  # to receive Esc
        self.setSliderDown(True)
        self._press_x = event.position().x()
        offset = self._press_x - self._get_x(self._weight)
        self._has_moved = abs(offset) > HANDLE_RADIUS + 2
        self._handle_offset = 0.0 if self._has_moved else offset
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        self._has_moved |= abs(x - self._press_x) > 2
        if self.isSliderDown() and self._has_moved:
            distance = x - self._handle_offset - self._get_x(0)
            self.setValue(round(distance / (self._get_x(self._step) - self._get_x(0))))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self._release_handle()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, y = get_system_theme(), self.height() / 2
        color = QColor(theme.get_symbol_color(self._symbol))
        left, zero, right, handle = (
            QPointF(self._get_x(weight), y)
            for weight in (-self._limit, 0, self._limit, self._weight)
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for pen_color, width, start, end in (
                (QColor(theme.line), 4, left, right),
                (QColor(theme.line), 2, zero - QPointF(0, 5), zero + QPointF(0, 5)),
                (color, 4, zero, handle),
            ):
                painter.setPen(QPen(pen_color, width, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(start, end)
            painter.setPen(QPen(QColor(theme.paper), 1.5))
            painter.setBrush(color)
            painter.drawEllipse(handle, HANDLE_RADIUS, HANDLE_RADIUS)

    def _get_x(self, weight: float) -> float:
        return self.width() / 2 + weight / self._limit * (self.width() / 2 - HANDLE_RADIUS - 1)

    def _release_handle(self) -> None:
        self.setSliderDown(False)
        previous, self._previous_focus = self._previous_focus, None
        if previous:
            previous.setFocus()

    def _on_value_changed(self, step_count: int) -> None:
        self.edited.emit(snap_value(step_count * self._step, self._step))


def _count_steps(event: QEvent) -> int:
    if not isinstance(event, QKeyEvent) or event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
        return 0
    return KEY_STEPS.get(Key(event.key()), 0)
