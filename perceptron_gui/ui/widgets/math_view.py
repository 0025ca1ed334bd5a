"""A page of text and typeset formulas, whose symbols respond to the pointer."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFont, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from perceptron_gui.figures.theme import Theme
from perceptron_gui.i18n import _
from perceptron_gui.presenters.explanation.equations import Math, RichText
from perceptron_gui.presenters.explanation.latex import convert_to_latex, format_aligned
from perceptron_gui.ui.widgets.math_layout import Block, PageLayout, PlacedBlock
from perceptron_gui.ui.widgets.typesetting import Formula

MARGIN = 10


class MathView(QWidget):
    symbol_hovered = Signal(str)
    """"w", "x" or "b"; or an empty string, once the pointer has left it."""
    link_clicked = Signal()

    def __init__(self, theme: Theme, top_margin: int = MARGIN) -> None:
        super().__init__(mouseTracking=True)
        self.theme, self._offset = theme, QPointF(MARGIN, top_margin)
        self.page = PageLayout([], self.font(), 0)
        self._highlight = self._hovered = ""

    def show_blocks(self, blocks: Sequence[Block], font: QFont, width: int) -> int:
        """Return the height that `blocks` need in `width` pixels."""
        self.page = PageLayout(blocks, font, width - 2 * MARGIN)
        self.setAccessibleDescription("\n".join(map(_format_plain, self._list_visible())))
        self.update()
        return round(self.page.height + 2 * self._offset.y())

    def set_highlight(self, symbol: str) -> None:
        if symbol != self._highlight:
            self._highlight = symbol
            self.update()

    def list_symbols(self) -> list[tuple[str, QRectF]]:
        """Return each visible symbol that has an object on the plot, with its rectangle."""
        return [
            entry
            for placed in self._list_visible()
            for span in placed.spans
            if isinstance(span.content, Formula)
            for entry in span.content.list_symbols(span.origin + self._offset, span.size)
        ]

    def format_latex(self) -> str:
        return "\n".join(filter(None, map(_format_latex, self._list_visible())))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for placed in self._list_visible():
                self._draw_background(painter, placed)
            painter.setPen(Qt.PenStyle.NoPen)
            for symbol, box in self.list_symbols() if self._highlight else []:
                if symbol == self._highlight:
                    painter.setBrush(_fade(self.theme.get_symbol_color(symbol), 0.25))
                    painter.drawRoundedRect(box, 3, 3)
            for placed in self._list_visible():
                self._draw_spans(painter, placed)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        self._hover(next((name for name, box in self.list_symbols() if box.contains(position)), ""))
        placed = self._find_block(position)
        is_link = placed and placed.block.is_link
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover("")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        placed = self._find_block(event.position())
        if event.button() == Qt.MouseButton.LeftButton and placed and placed.block.is_link:
            self.link_clicked.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        placed, menu = self._find_block(QPointF(event.pos())), QMenu(self)
        choices = {
            _("Copy This as LaTeX"): _format_latex(placed) if placed else "",
            _("Copy All as LaTeX"): self.format_latex(),
            _("Copy as Text"): self.accessibleDescription(),
        }
        for title, text in choices.items():
            action = menu.addAction(title, partial(QApplication.clipboard().setText, text))
            action.setEnabled(bool(text))
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(event.globalPos())

    def _hover(self, symbol: str) -> None:
        if symbol != self._hovered:
            self._hovered = symbol
            self.symbol_hovered.emit(symbol)

    def _list_visible(self) -> list[PlacedBlock]:
        return [placed for placed in self.page.blocks if not placed.block.is_hidden]

    def _find_block(self, position: QPointF) -> PlacedBlock | None:
        position -= self._offset
        return next((block for block in self._list_visible() if block.box.contains(position)), None)

    def _draw_background(self, painter: QPainter, placed: PlacedBlock) -> None:
        box = placed.box.translated(self._offset).adjusted(-4, 0, 4, 0).toAlignedRect()
        if placed.block.is_shaded:
            painter.fillRect(box, QColor(self.theme.panel))
        if placed.block.is_lit:
            painter.fillRect(box, _fade(self.theme.current, 0.14))
            painter.fillRect(box.adjusted(0, 0, 3 - box.width(), 0), QColor(self.theme.current))

    def _draw_spans(self, painter: QPainter, placed: PlacedBlock) -> None:
        theme = self.theme
        for span in placed.spans:
            origin = span.origin + self._offset
            if isinstance(span.content, Formula):
                colors = partial(_get_color, theme, span.symbol)
                span.content.draw(painter, origin, span.size, colors)
            else:
                painter.setFont(self.page.bold_font if span.is_bold else self.page.font)
                painter.setPen(theme.ink if span.is_bold else getattr(theme, placed.block.color))
                painter.drawText(origin, span.content)


def _get_color(theme: Theme, default_symbol: str, symbol: str) -> QColor:
    return QColor(theme.get_symbol_color(symbol or default_symbol))


def _fade(color: str, opacity: float) -> QColor:
    faded = QColor(color)
    faded.setAlphaF(opacity)
    return faded


def _format_plain(placed: PlacedBlock) -> str:
    content = placed.block.content
    text = content if isinstance(content, str) else "\n".join(map(str, content))
    return ": ".join(filter(None, [placed.block.label, text]))


def _format_latex(placed: PlacedBlock) -> str:
    """Return the block's formulas, without its words."""
    content = placed.block.content
    if not isinstance(content, str):
        return format_aligned(content)
    parts = content.parts if isinstance(content, RichText) else ()
    formulas = [part for part in parts if isinstance(part, Math) and {*"=←≤≠"} & {*part}]
    return "\n".join(rf"\[ {convert_to_latex(formula)} \]" for formula in formulas)
