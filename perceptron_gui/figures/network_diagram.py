"""A network with its live weights."""

from itertools import pairwise, product
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array

from perceptron_gui.figures.frames import space_evenly
from perceptron_gui.figures.scene import Scene
from perceptron_gui.figures.side_view import SideView
from perceptron_gui.i18n import _

MAX_UNITS = 12


class NetworkDiagram(SideView):
    def add_parts(self, scene: Scene) -> None:
        sizes, theme = scene.snapshot.run.network_replay.layer_sizes, self.theme
        # Evenly spaced, since the first inputs of an image are its empty corner.
        self._unit_indices = [space_evenly(size - 1, MAX_UNITS) for size in sizes]
        axes = self.add_blank_axes(margins=(0.3, 0.3, 0.3, 0.05))
        axes.set(xlim=(-0.1, len(sizes) - 0.9), ylim=(-0.56, 0.56))
        style: dict[str, Any] = {"marker": "o", "ms": 9, "mfc": theme.panel, "mec": theme.ink}
        columns = []
        for index, (units, size) in enumerate(zip(self._unit_indices, sizes, strict=True)):
            count = len(units)
            heights = ((count - 1) / 2 - np.arange(count)) * min(0.25, 1 / max(count - 1, 1))
            columns.append([(index, height) for height in heights])
            self.add_dynamic_line(axes, ls="", zorder=3, **style).set_data([index] * count, heights)
            self.add_text(axes, index, -0.58, f"{size:,}", va="top", color=theme.muted)
        edges = [edge for left, right in pairwise(columns) for edge in product(left, right)]
        self.edges = self.add_dynamic_artist(LineCollection(edges, zorder=1))
        axes.add_collection(self.edges)
        caption = _("Blue weights are positive; line width shows magnitude.")
        note = _("At most {count} units of a layer are drawn.").format(count=MAX_UNITS)
        self.heading.set_caption(caption, note if max(sizes) > MAX_UNITS else "")

    def update_artists(self, scene: Scene) -> None:
        layers = zip(scene.snapshot.model.layers, pairwise(self._unit_indices), strict=True)
        weights = np.concatenate([layer.weights[np.ix_(*ends)].ravel() for layer, ends in layers])
        magnitudes = np.abs(weights) / max(np.abs(weights).max(), 1.0)
        colors = np.where(weights > 0, self.theme.positive, self.theme.negative)
        self.edges.set_color(to_rgba_array(colors, 0.12 + 0.8 * magnitudes).tolist())
        self.edges.set_linewidth((0.3 + 2.7 * magnitudes).tolist())
