"""The samples at the activations of a network's last hidden layer."""

from typing import Any

import numpy as np

from perceptron_gui.algorithms.mlp import compute_outputs
from perceptron_gui.arrays import Floats, Ints
from perceptron_gui.figures.artists import set_line_points, set_polygon_vertices
from perceptron_gui.figures.geometry import Box, normalize_vector, split_polygon
from perceptron_gui.figures.linked.linked_view import MAX_DRAWN_SAMPLES, LinkedView, SampleMarkers
from perceptron_gui.figures.scene import Scene
from perceptron_gui.i18n import _

MAX_MULTIPLICATIONS = 8_000_000
"""For the forward pass of one frame."""
POWER_ITERATIONS = 25
MAX_ACTIVATION = 1e30


class HiddenSpace(LinkedView):
    _directions: Floats | None = None
    """The last frame's axes, from which the next iterate, so that the picture does not flip."""

    def get_build_key(self, scene: Scene) -> object:
        return scene.snapshot.run

    def copy_zoom(self, other: Any) -> None:
        super().copy_zoom(other)
        self._directions = other._directions

    def add_parts(self, scene: Scene) -> None:
        snapshot, theme = scene.snapshot, self.theme
        layers = snapshot.model.layers
        unit_count, output_count = layers[-1].weights.shape
        self._is_binary = output_count == 1
        if self._directions is None or self._directions.shape[1] != unit_count:
            self._directions = np.random.default_rng(0).normal(size=(2, unit_count))
        if unit_count <= 2:
            labels = "h₁", "h₂" if unit_count == 2 else ""
            caption = _("Each sample is drawn at its activations in the last hidden layer.")
        else:
            caption = _("A projection of the {count:,} activations of the last hidden layer.")
            labels = _("first principal component"), _("second principal component")
            if self._is_binary:
                labels = (
                    _("distance to the output unit’s boundary"),
                    _("orthogonal principal component"),
                )
        axes = self.add_chart(*labels)
        self.set_main_axes(axes, Box(-np.ones(2), np.ones(2)), has_equal_scale=False)
        size = sum(layer.weights.size for layer in layers)
        max_count = int(np.clip(MAX_MULTIPLICATIONS // size, 50, MAX_DRAWN_SAMPLES))
        self._markers = self.markers = SampleMarkers(self, axes, scene, max_count)
        self.sides = [
            self.add_dynamic_polygon(fc=(color, 0.1), zorder=1)
            for color in (theme.negative, theme.positive)
        ]
        if self._is_binary:
            self.add_legend_entry(_("output unit’s boundary"), color=theme.ink, lw=2)
        self.boundary = self.add_dynamic_line(axes, color=theme.ink, zorder=6)
        note = "" if self._is_binary else _("With many classes there is no single boundary.")
        self.heading.set_caption(caption.format(count=unit_count), note, self._markers.note)

    def update_artists(self, scene: Scene) -> None:
        snapshot = scene.snapshot
        layers, x = snapshot.model.layers, snapshot.problem.train.x

        @np.errstate(all="ignore")  # a network can diverge
        def compute_activations(indices: Ints) -> Floats:
            outputs = compute_outputs(layers, x[indices], snapshot.settings.activation)
            return np.nan_to_num(outputs[-2]).clip(-MAX_ACTIVATION, MAX_ACTIVATION)

        drawn = compute_activations(self._markers.indices)
        output = np.append(layers[-1].weights[:, 0], layers[-1].bias[0])
        matrix, offset, line = self._fit_projection(drawn, normalize_vector(np.nan_to_num(output)))

        def project_samples(indices: Ints) -> Floats:
            is_drawn = indices is self._markers.indices
            return (drawn if is_drawn else compute_activations(indices)) @ matrix.T + offset

        self._markers.update_points(scene, project_samples, marks_mistakes=True)
        self.follow_points(self._markers.points)
        if self._is_binary:
            segment, *sides = split_polygon(self.viewport.visible_box, line)
            set_line_points(self.boundary, segment)
            self.boundary.set_linewidth(4 if scene.highlight in ("w", "b") else 2)
            for polygon, vertices in zip(self.sides, sides, strict=True):
                set_polygon_vertices(polygon, vertices)

    def _fit_projection(self, activations: Floats, output: Floats) -> tuple[Floats, Floats, Floats]:
        """Return a (2, n_units) matrix, an offset, and the line of `output`, (w, b), in 2-D."""
        w, b = output[:-1], output[-1]
        if len(w) <= 2:
            matrix = np.eye(2, len(w))
            return matrix, np.zeros(2), np.append(matrix @ w, b)
        assert self._directions is not None
        mean = activations.mean(axis=0)
        residuals = activations[:: len(activations) // 300 + 1] - mean
        first = normalize_vector(w)
        if not self._is_binary:
            first = _find_principal_direction(residuals, self._directions[0])
        residuals -= np.outer(residuals @ first, first)
        second = _find_principal_direction(residuals, self._directions[1])
        self._directions = matrix = np.array([first, second])
        offset = -matrix @ mean
        if self._is_binary and w.any():
            offset[0] = b / np.linalg.norm(w)
        return matrix, offset, np.array([1.0, 0, 0]) if w.any() else np.array([0, 0, b])


def _find_principal_direction(centered: Floats, initial: Floats) -> Floats:
    """Run power iteration from `initial`, which also determines the sign."""
    direction = initial + 1e-6  # the last direction may be orthogonal to the new one
    for _iteration in range(POWER_ITERATIONS):
        direction = centered @ direction @ centered
        direction /= np.linalg.norm(direction) or 1.0
    return direction
