"""A small table of text, for the window, a figure or the terminal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class TextTable:
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    cell_backgrounds: Mapping[tuple[int, int], tuple[str, float]] = field(default_factory=dict)
    """By row and column: the name of a theme color, and its opacity."""

    def __str__(self) -> str:
        lines = [self.headers, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        aligned = ("  ".join(map(str.rjust, line, widths, strict=True)) for line in lines)
        return "\n".join([self.title, *aligned])
