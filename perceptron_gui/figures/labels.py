"""Short formulas on the plot, in the fonts of the calculation, at positions that cover nothing."""

import re
import unicodedata
from functools import cache, lru_cache

import matplotlib as mpl
import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D

from perceptron_gui.arrays import Floats
from perceptron_gui.figures.geometry import NO_POINTS, normalize_vector
from perceptron_gui.figures.viewport import Viewport

FONT_POINTS = 16
GAPS = 4, 9, 15, 23, 34, 48
"""Candidate distances between a label and its anchor, in points."""
SEGMENT_STEP_POINTS = 9
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉ⱼ"


@cache
def _outline_character(character: str, style: str) -> tuple[Path, float]:
    """Return the outline and the advance of `character`, in em."""
    font = FontProperties(
        family=["STIXGeneral", *mpl.rcParams["font.family"]],
        style="italic" if style == "italic" else "normal",
        weight="bold" if style == "bold" else "normal",
        size=100,
    )
    if character == " ":
        return Path(NO_POINTS), 0.25
    advance = text_to_path.get_text_width_height_descent(character * 2, font, False)[0]
    advance -= text_to_path.get_text_width_height_descent(character, font, False)[0]
    outline = TextPath((0, 0), character, prop=font)
    return Path(np.asarray(outline.vertices) / 100, outline.codes), advance / 100


@lru_cache(256)
def outline_formula(text: str) -> tuple[Path, Floats]:
    """Return the centered outline of `text`, and its half size, in em.

    It joins cached glyphs, since mathtext takes a third of a frame for each new string.
    """
    parts, x = [], 0.0
    symbols = re.sub("[a-z]{3,}", lambda word: " " * len(word[0]), text)  # a word is upright
    for character, symbol in zip(text, symbols, strict=True):
        style = "bold" if symbol in "wx" else "italic" if symbol in "ybsŷηαθⱼGK" else ""
        scale, y = (0.7, -0.18) if character in SUBSCRIPTS else (1, 0)
        outline, advance = _outline_character(unicodedata.normalize("NFKC", character), style)
        parts.append(outline.transformed(Affine2D().scale(scale).translate(x, y)))
        x += scale * advance
    path = Path.make_compound_path(*parts)
    return Path(np.asarray(path.vertices) - (x / 2, 0.22), path.codes), np.array(
        [x / 2 + 0.05, 0.52]
    )


class Obstacles:
    """What the labels of one frame must not cover: rectangles, in points from the lower left."""

    def __init__(self, viewport: Viewport) -> None:
        self._viewport = viewport
        self.clear()

    def clear(self) -> None:
        self._origin = self._viewport.visible_box.low
        self._scale = self._viewport.units_per_point
        self._rows = [np.empty((0, 5))]
        """Each row is a center, a half size, and the cost of covering it."""

    def add_points(self, points: Floats, half_size: Floats | float, cost: float = 10) -> None:
        rows = np.empty((len(points), 5))
        rows[:, :2], rows[:, 2:4], rows[:, 4] = self._convert_to_points(points), half_size, cost
        self._rows.append(rows)

    def add_segment(self, ends: Floats) -> None:
        if len(ends) == 2:
            length = np.abs((ends[1] - ends[0]) / self._scale).max()
            count = int(min(length / SEGMENT_STEP_POINTS, 100)) + 2
            fractions = np.arange(count)[:, None] / (count - 1)
            self.add_points(ends[0] + fractions * (ends[1] - ends[0]), 2.5, cost=1)

    def reserve_position(self, anchors: Floats, directions: Floats, half_size: Floats) -> Floats:
        """Return the freest center beside one of `anchors`, toward one of the unit `directions`.

        Earlier anchors and directions are preferred. The rectangle then becomes an obstacle.
        """
        rows = np.vstack(self._rows)
        reach = (np.abs(directions) @ half_size + np.array(GAPS)[:, None])[..., None] * directions
        centers = (self._convert_to_points(anchors)[:, None] + reach[:, None]).reshape(-1, 2)
        covers_x, covers_y = (
            np.abs(centers[:, axis, None] - rows[:, axis]) < rows[:, 2 + axis] + half_size[axis]
            for axis in (0, 1)
        )
        size = self._viewport.visible_box.size / self._scale
        is_outside = ((centers < half_size) | (centers > size - half_size)).any(axis=1)
        costs = (covers_x & covers_y) @ rows[:, 4] + 100 * is_outside
        center = centers[(costs + np.linspace(0, 2.5, len(centers))).argmin()]
        position = np.asarray(self._origin + center * self._scale)
        self.add_points(position[None], half_size + 2)
        return position

    def _convert_to_points(self, points: Floats) -> Floats:
        return np.asarray((points - self._origin) / self._scale)


class FormulaLabel(PathPatch):
    def __init__(self, viewport: Viewport, color: str, halo_color: str, size: float) -> None:
        super().__init__(Path(NO_POINTS), fc=color, lw=0, zorder=9, visible=False, snap=False)
        self.set_path_effects([withStroke(linewidth=3, foreground=halo_color, joinstyle="round")])
        self._viewport, self._size, self.text = viewport, size, ""

    def show_beside(
        self, text: str, anchors: Floats, direction: Floats, obstacles: Obstacles
    ) -> None:
        """Show `text` beside one of `anchors`, (n, 2), if possible toward `direction`."""
        scale = self._viewport.units_per_point
        anchors = anchors[self._viewport.visible_box.contains(anchors)]
        self.set_visible(len(anchors) > 0)
        if len(anchors):
            x, y = normalize_vector(direction / scale) if direction.any() else (0.0, 1.0)
            angles = np.arctan2(y, x) + np.radians([0, 45, -45, 90, -90, 135, -135, 180])
            outline, half_size = outline_formula(text)
            directions = np.column_stack([np.cos(angles), np.sin(angles)])
            center = obstacles.reserve_position(anchors, directions, self._size * half_size)
            self.text = text
            vertices = center + np.asarray(outline.vertices) * self._size * scale
            self.set_path(Path(vertices, outline.codes))
