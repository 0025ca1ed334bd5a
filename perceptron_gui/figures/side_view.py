"""The base class of the side panels' figures, which are cleared and rebuilt for a new build key."""

import re
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from perceptron_gui.figures.artists import LegendEntry
from perceptron_gui.figures.heading import Heading
from perceptron_gui.figures.scene import Scene
from perceptron_gui.figures.theme import Theme
from perceptron_gui.figures.view import View
from perceptron_gui.formatting import format_number
from perceptron_gui.i18n import _
from perceptron_gui.presenters.model_names import describe_weights

type Margins = tuple[float, float, float, float]
"""Left, bottom, right and top, in inches."""
type Fractions = tuple[float, float, float, float]
"""Left, bottom, width and height, as fractions of the area below the heading."""

FULL_AREA: Fractions = (0, 0, 1, 1)
MARGINS: Margins = (0.1, 0.08, 0.1, 0)
TICK_MARGINS: Margins = (0.68, 0.46, 0.2, 0.04)


class SideView(View):
    shows_running_weights: bool | None = None
    """Which weights the caption names: True for the running weights, False for the predictor's."""
    is_compact = True
    """Whether it has small type on screen, to fit a tab."""

    def create_artists(self, scene: Scene) -> None:
        self.figure.clear()
        self.heading = heading = Heading(self, is_compact=self.is_compact and not self.for_export)
        self.legend_entries: list[LegendEntry] = []
        self._axes_layout: list[tuple[Axes, Fractions, Margins]] = []
        if self.for_export:
            heading.write_title(scene.snapshot)
        self.add_parts(scene)
        if (running := self.shows_running_weights) is not None:
            description = describe_weights(scene.snapshot, running=running)
            heading.set_caption(description, heading.caption.get_text())

    def add_parts(self, scene: Scene) -> None:
        raise NotImplementedError

    def get_build_key(self, scene: Scene) -> object:
        return scene.snapshot.run

    def lay_out(self) -> None:
        size = self.figure.get_size_inches()
        area = np.array([size[0], max(size[1] - self.heading.lay_out(self.legend_entries), 0.5)])
        for axes, fractions, margins in self._axes_layout:
            corner = np.maximum(area * fractions[:2] + margins[:2], 0)
            axes_size = np.maximum(area * fractions[2:] - margins[:2] - margins[2:], 0.1)
            axes.set_position((*corner / size, *axes_size / size))

    def add_chart(
        self, xlabel: str, ylabel: str, area: Fractions = FULL_AREA, margins: Margins = TICK_MARGINS
    ) -> Axes:
        axes = self.apply_theme(self.add_blank_axes(area, margins))
        axes.set_axis_on()
        axes.tick_params(labelsize=8.5 if self.is_compact else 10, pad=2)
        for axis, label in ((axes.xaxis, xlabel), (axes.yaxis, ylabel)):
            axis.set_label_text(label, size=9.5 if self.is_compact else 11)
            axis.labelpad = 2
            axis.set_major_locator(make_locator(4 if self.is_compact else 7))
            axis.set_major_formatter(format_tick)
        return axes

    def add_blank_axes(self, area: Fractions = FULL_AREA, margins: Margins = MARGINS) -> Axes:
        axes = self.figure.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        self._axes_layout.append((axes, area, margins))
        return axes

    def add_line(self, axes: Axes, x: Any, y: Any, label: str = "", **style: Any) -> Line2D:
        """Add a line, with a legend entry if it has a `label`."""
        (line,) = axes.plot(x, y, **style)
        if label:
            self.legend_entries.append(LegendEntry(label, line))
        return line

    def add_text(self, axes: Axes, x: float, y: float, text: str = "", **style: Any) -> Text:
        style = {"ha": "center", "va": "center", "size": 9.5, "color": self.theme.ink, **style}
        return axes.text(x, y, text, **style)

    def add_dynamic_line(self, axes: Axes, label: str = "", **style: Any) -> Line2D:
        return self.add_dynamic_artist(self.add_line(axes, (), (), label, **style))

    def add_dynamic_text(self, axes: Axes, x: float, y: float, **style: Any) -> Text:
        return self.add_dynamic_artist(self.add_text(axes, x, y, **style))

    def add_curves_placeholder(self) -> None:
        message = _("Computing the curves…")
        self.add_text(self.add_blank_axes(), 0.5, 0.5, message, color=self.theme.muted)


def make_diverging_colormap(theme: Theme) -> LinearSegmentedColormap:
    colors = [theme.negative, theme.paper, theme.positive]
    return LinearSegmentedColormap.from_list("signed", colors)


def make_locator(max_intervals: int, integer: bool = False) -> MaxNLocator:
    return MaxNLocator(max_intervals, integer=integer, steps=[1, 2, 5, 10])


def format_tick(value: float, _position: float = 0) -> str:
    """Format `value` in a few characters, such as 20k or 1e−5."""
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if max(size, 1e4) <= abs(value) < 1000 * size:
            return format_number(value / size, 2) + suffix
    return re.sub(r"e\+?(-?)0?", r"e\1", f"{value + 0.0:.4g}").replace("-", "−")
