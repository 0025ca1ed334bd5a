"""A read-only view of a `TextTable`."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QTableView, QWidget

from perceptron_gui.figures.theme import Theme
from perceptron_gui.presenters.text_table import TextTable

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole
PADDING = 11
MIN_FONT_SCALE = 0.78


class TextTableModel(QAbstractTableModel):
    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self.theme = theme
        self.table = TextTable("", [], [])
        self.font: QFont | None = None
        """Smaller than the view's own, if that avoids scrolling."""

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == Role.FontRole:
            return self.font
        is_heading = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.table.headers[section] if is_heading else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Role.DisplayRole:
            return self.table.rows[index.row()][index.column()]
        if role == Role.FontRole:
            return self.font
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        shade = self.table.cell_backgrounds.get((index.row(), index.column()))
        if role == Role.BackgroundRole and shade:
            color = QColor(getattr(self.theme, shade[0]))
            color.setAlphaF(shade[1])
            return color
        return None


class TextTableView(QTableView):
    cell_activated = Signal(QModelIndex)
    """A cell was activated by a click or by Enter."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.table_model = TextTableModel(theme, self)
        self.setModel(self.table_model)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setMinimumSectionSize(16)
        self.horizontalHeader().setSectionsClickable(False)
        self.verticalHeader().setMinimumSectionSize(1)
        self._content_widths: list[int] = []
        self._font = self.font()
        self.clicked.connect(self.cell_activated)

    @property
    def line_height(self) -> int:
        return self.fontMetrics().height() + 5

    def show_table(self, table: TextTable) -> None:
        old, model = self.table_model.table, self.table_model
        if self.font() != self._font:
            self._font = self.font()
            self.reset_widths()
        self.verticalHeader().setDefaultSectionSize(self.line_height)
        has_same_columns = list(old.headers) == list(table.headers)
        if has_same_columns and len(old.rows) == len(table.rows):
            model.table = table
            self.viewport().update()
        else:
            model.beginResetModel()
            model.table = table
            model.endResetModel()
        get_width = self.fontMetrics().horizontalAdvance
        columns = zip(table.headers, *table.rows, strict=True)
        widths = [max(map(get_width, column)) + PADDING for column in columns]
        if has_same_columns:  # columns only grow, so that they do not jitter during playback
            widths = list(map(max, widths, self._content_widths, strict=True))
        self._content_widths = widths
        self._size_columns()

    def reset_widths(self) -> None:
        self._content_widths = [0] * len(self._content_widths)

    def fit_height(self) -> None:
        """Fix the height so that every row, and any horizontal scroll bar, is visible."""
        is_scrolling = MIN_FONT_SCALE * sum(self._content_widths) > self.viewport().width()
        frame = self.horizontalHeader().sizeHint().height() + (18 if is_scrolling else 2)
        self.setFixedHeight(frame + self.table_model.rowCount() * self.line_height)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.cell_activated.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def _size_columns(self) -> None:
        available, required = self.viewport().width(), sum(self._content_widths)
        scale = available / required if MIN_FONT_SCALE * required <= available < required else 1
        self.table_model.font = self.font() if scale < 1 else None
        if self.table_model.font:
            self.table_model.font.setPointSizeF((scale - 0.04) * self.font().pointSizeF())
        padding = max(0, available - required) // max(len(self._content_widths), 1)
        for column, width in enumerate(self._content_widths):
            self.setColumnWidth(column, int(scale * width) + padding)
