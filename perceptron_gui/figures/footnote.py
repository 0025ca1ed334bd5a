"""The notes of the main plot, below its axes."""

from perceptron_gui.figures.heading import EDGE_INCHES
from perceptron_gui.figures.paragraph import Paragraph

TICK_INCHES, LABEL_INCHES = 0.25, 0.29
LINE_SPACING = 1.15
MIN_SHARED_FRACTION = 0.55
"""The fraction of the figure's width that the notes need to share a row with the axis label."""


class Footnote(Paragraph):
    """Its band grows if a note needs it, and shrinks only when the figure is laid out anew."""

    def __init__(self, color: str) -> None:
        super().__init__(size=8.5, color=color, va="bottom", linespacing=LINE_SPACING, zorder=9)
        self._layout_key: object = None
        self._width_inches = self._min_inches = self.height_inches = 0.0

    def lay_out(self, width: float, height: float, label_inches: float, key: object) -> None:
        """Fit a figure of `width` by `height` inches, whose x axis label is `label_inches` wide.

        `height_inches` is then the space below the axes. It is kept while `key` is unchanged.
        """
        shared_inches = width - label_inches - 3 * EDGE_INCHES
        is_shared = shared_inches >= MIN_SHARED_FRACTION * width
        self._width_inches = shared_inches if is_shared else width - 2 * EDGE_INCHES
        self._min_inches = TICK_INCHES + (0 if is_shared else LABEL_INCHES)
        self.set_position((EDGE_INCHES / width, 0.03 / height))
        if (width, key) != self._layout_key:
            self._layout_key = width, key
            self.height_inches = self._measure_band(2 if is_shared else 1)

    def show_notes(self, notes: list[str]) -> bool:
        """Return whether the band had to grow."""
        self.set_text(" ".join(notes))
        self.wrap_to_width(self._width_inches)
        previous_inches = self.height_inches
        self.height_inches = max(
            previous_inches, self._measure_band(self.get_text().count("\n") + 1)
        )
        return self.height_inches > previous_inches

    def _measure_band(self, line_count: int) -> float:
        return self._min_inches + line_count * LINE_SPACING * float(self.get_fontsize()) / 72 + 0.03
