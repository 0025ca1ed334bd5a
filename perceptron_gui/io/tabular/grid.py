"""The cells of a text file or a sheet, before the header and the numbers are inferred."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import repeat, zip_longest

import numpy as np

from perceptron_gui.arrays import Floats, Ints
from perceptron_gui.io.tabular.numbers import parse_plain_numbers
from perceptron_gui.io.tabular.table import MAX_EXACT, STRING, Cells, Strings, check_shape

type Row = list[str | None]
HEAD_ROWS = 200
MAX_TITLE_ROWS = 1_000
"""Rows that may prove to be titles, and so do not yet count toward the limits."""


@dataclass(frozen=True)
class Grid:
    """Cells are stripped of whitespace, and no row is blank."""

    columns: list[Cells]
    lines: Ints
    """The line of the file on which each row starts."""
    widths: Ints
    """Each row's cell count."""
    head: list[Row]
    """The first rows, with None beyond the end of a short one."""

    def drop_rows(self, count: int) -> Grid:
        columns = [cells.drop_rows(count) for cells in self.columns]
        return Grid(columns, self.lines[count:], self.widths[count:], self.head[count:])


class ColumnBuilder:
    def __init__(self) -> None:
        self.decimal: str | None = None
        """If set, plain numbers with this decimal mark are stored without their text."""
        self._numbers = array("d")
        self._text_rows: list[Ints] = [np.empty(0, np.int64)]
        self._texts: list[Strings] = [np.empty(0, STRING)]

    def append_cells(self, start: int, cells: Sequence[str] | Floats) -> None:
        if isinstance(cells, np.ndarray):
            self._add_numbers(start, cells)
            return
        rows = np.arange(len(cells))
        if self.decimal:
            with suppress(ValueError):
                numbers = parse_plain_numbers(cells, self.decimal)
                self._add_numbers(start, numbers)
                rows = np.flatnonzero(~(abs(numbers) < MAX_EXACT))
                cells = [cells[row] for row in rows.tolist()]
        texts = list(map(str.strip, cells))
        self._text_rows.append(start + rows[np.fromiter(map(bool, texts), bool)])
        self._texts.append(np.array(list(filter(None, texts)), STRING))

    def build(self, row_count: int) -> Cells:
        self._text_rows = [np.concatenate(self._text_rows)]
        self._texts = [np.concatenate(self._texts)]
        numbers = np.broadcast_to(np.nan, row_count)  # takes no memory
        if self._numbers:
            self._add_numbers(row_count, np.empty(0))
            numbers = np.frombuffer(self._numbers)
        return Cells(numbers, self._text_rows[0], self._texts[0], self.decimal or ".")

    def _add_numbers(self, start: int, numbers: Floats) -> None:
        self._numbers.extend(repeat(np.nan, start - len(self._numbers)))
        self._numbers.frombytes(numbers.tobytes())


class GridBuilder:
    def __init__(self) -> None:
        self.columns: dict[int, ColumnBuilder] = defaultdict(ColumnBuilder)
        self._lines, self._widths = array("q"), array("q")
        self._head: list[Sequence[str]] = []

    @property
    def row_count(self) -> int:
        return len(self._lines)

    def add_rows(self, numbered_rows: Iterable[tuple[int, Sequence[str]]]) -> None:
        """Append the rows that are not blank. Each comes with its line number."""
        rows = {line: row for line, row in numbered_rows if any(map(str.strip, row))}
        self._head += list(rows.values())[: HEAD_ROWS - len(self._head)]
        widths = list(map(len, rows.values()))
        self.add_columns(list(rows), widths, zip_longest(*rows.values(), fillvalue=""))

    def add_columns(
        self, lines: list[int], widths: list[int], columns: Iterable[Sequence[str] | Floats]
    ) -> None:
        """Append rows by column. A column of floats must lie below the first `HEAD_ROWS` rows."""
        start = self.row_count
        check_shape(start + len(lines) - MAX_TITLE_ROWS, max([len(self.columns), *widths]))
        for index, cells in enumerate(columns):
            self.columns[index].append_cells(start, cells)
        self._lines.fromlist(lines)
        self._widths.fromlist(widths)

    def build(self) -> Grid:
        columns = [column.build(self.row_count) for column in self.columns.values()]
        head: list[Row] = [
            [*map(str.strip, row), *repeat(None, len(columns) - len(row))]
            for row in self._head[: max(60, 20_000 // max(len(columns), 1))]
        ]
        return Grid(columns, np.array(self._lines), np.array(self._widths), head)
