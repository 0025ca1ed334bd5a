"""Novikoff's theorem on the data: the radius R, the margin γ and the separator u."""

import numpy as np
from matplotlib.patches import Circle

from perceptron_gui.arrays import Floats
from perceptron_gui.figures.artists import set_arrow, set_label, set_line_points
from perceptron_gui.figures.geometry import Box, normalize_vector
from perceptron_gui.figures.linked.linked_view import LinkedView, SampleMarkers
from perceptron_gui.figures.scene import Scene
from perceptron_gui.formatting import format_number
from perceptron_gui.i18n import _
from perceptron_gui.presenters.explanation.phases import Phase
from perceptron_gui.presenters.proof import explain_proof

MIN_LENGTH_FRACTION = 0.6


def compute_projection(u: Floats, longest: Floats) -> tuple[Floats, Floats]:
    """Return a (2, len(u)) orthogonal projection onto a plane that contains `u`, and u's image.

    It keeps every margin, and maps the ball of radius R onto the disk of radius R. Two features
    look as on the main plot, unless that foreshortens `longest`; then the plane contains it.
    """
    has_two_features = len(u) <= 3 and u[:2].any()
    along = normalize_vector(u[:2]) if has_two_features else np.array([1.0, 0.0])
    across, side = along[::-1] * (-1, 1), np.zeros(len(u))
    side[:2] = across
    length = np.hypot(longest @ u, longest @ side)
    if not has_two_features or length < MIN_LENGTH_FRACTION * np.linalg.norm(longest):
        side = normalize_vector(longest - (longest @ u) * u)
        side = normalize_vector(side - (side @ u) * u)  # again, if it was only rounding error
    return np.outer(along, u) + np.outer(across, side), along


class NovikoffView(LinkedView):
    shows_running_weights = True
    min_size_inches = 4.4, 3.1

    def get_build_key(self, scene: Scene) -> object:
        return super().get_build_key(scene), scene.analysis

    def add_parts(self, scene: Scene) -> None:
        snapshot, theme, analysis = scene.snapshot, self.theme, scene.analysis
        samples, has_bias = snapshot.problem.train, not snapshot.settings.no_bias
        self._margin = margin = analysis.margin if analysis else None
        vectors = np.column_stack([samples.x, np.full(len(samples.y), float(has_bias))])
        u = margin.separator if margin else np.eye(1, vectors.shape[1])[0]
        norms = np.linalg.norm(vectors, axis=1)
        self._projection, along = compute_projection(u, vectors[norms.argmax()])
        self.points = points = vectors @ self._projection.T
        self._radius = radius = float(norms.max()) or 1.0
        limit = np.full(2, 1.12 * radius)
        axes = self.set_main_axes(self.add_blank_axes(), Box(-limit, limit))
        axes.add_artist(Circle((0, 0), radius, fc=theme.panel, ec=theme.muted, lw=1, zorder=0))
        farthest = radius * normalize_vector(points[norms.argmax()])
        self.radius_line = self.add_line(axes, *np.c_[[0, 0], farthest], color=theme.muted, lw=1.4)
        self.add_line(axes, [0], [0], marker="o", ms=3, color=theme.ink, zorder=6)
        self._markers = self.markers = SampleMarkers(self, axes, scene)
        self._callouts = [(f"R = {format_number(norms.max())}", farthest, theme.ink)]
        if margin:
            self._add_margin(points[(samples.y * (vectors @ u)).argmin()], margin.margin, along)
        self._callout_artists = [
            (self.add_label(color), self.add_dynamic_line(axes, color=color, lw=0.6, ls=":"))
            for _text, _point, color in self._callouts
        ]
        self.arrows = [
            (self.add_dynamic_polygon(color=color, zorder=6), self.add_label(color, weight="bold"))
            for color in (theme.ink, theme.weight, theme.current)
        ]
        lines = [
            _("Here x stands for (x, 1), and w for (w, b).") if has_bias else "",
            _("R and γ are to scale; an x that points out of the page looks shorter.")
            if samples.x.shape[1] + has_bias > 2
            else "",
            _("Arrows show only direction.") if margin else "",
            self._markers.note,
        ]
        proof = explain_proof(snapshot, analysis) if analysis and self.for_export else []
        steps = [
            line for step in proof for line in (step.caption, ",   ".join(map(str, step.equations)))
        ]
        self.heading.set_caption(" ".join(filter(None, lines)), *steps)

    def _add_margin(self, nearest: Floats, gamma: float, along: Floats) -> None:
        theme, across = self.theme, along[::-1] * (-1, 1)
        angles = np.linspace(-1, 1, 9) * np.arcsin(min(gamma / self._radius, 1))
        arc = self._radius * (np.outer(np.sin(angles), along) + np.outer(np.cos(angles), across))
        self.axes.fill(*np.vstack([arc, -arc]).T, fc=(theme.mistake, 0.16), lw=0, zorder=1)
        x, y = self._radius * np.c_[across, -across]
        self.add_line(self.axes, x, y, "u·x = 0", color=theme.ink, lw=0.9, ls="--")
        foot = (nearest @ across) * across
        self.margin_line = self.add_dynamic_line(self.axes, color=theme.mistake, lw=2.5, zorder=6)
        set_line_points(self.margin_line, np.array([foot, nearest]))
        self._callouts.append((f"γ = {format_number(gamma)}", (foot + nearest) / 2, theme.mistake))

    def lay_out(self) -> None:
        """Label R and γ on opposite sides of the circle, each with a leader to its segment."""
        super().lay_out()
        box, scale = self.viewport.visible_box, self.viewport.units_per_point[0]
        side = 1 if self._callouts[0][1][0] >= 0 else -1
        if len(self._callouts) > 1:
            side = 1 if self._callouts[0][1][0] >= self._callouts[1][1][0] else -1
        for index, (label, leader) in enumerate(self._callout_artists):
            text, point, _color = self._callouts[index]
            target = point if index else 0.75 * point
            half_width = 3.6 * len(text) * scale
            x = (-side if index else side) * (1.15 * self._radius + half_width)
            x = np.clip(x, box.low[0] + half_width, box.high[0] - half_width)
            set_label(label, text, position := np.array([x, target[1]]))
            edge = position - (np.sign(x - target[0]) * half_width, 0)
            set_line_points(leader, np.array([edge, target]))

    def update_artists(self, scene: Scene) -> None:
        self._markers.update_points(scene, self.points.__getitem__)
        if not self._margin:
            return
        upcoming = scene.upcoming if scene.phase is Phase.ADD else None
        weights = scene.interpolated_weights[1]
        next_weights = upcoming.model.direction if upcoming else np.zeros_like(weights)
        vectors = self._margin.separator, weights, next_weights
        scale = self.viewport.units_per_point
        for (arrow, label), vector, name, length in zip(
            self.arrows, vectors, ("u", "w", ""), (0.5, 0.8, 0.8), strict=True
        ):
            unit = normalize_vector(np.nan_to_num(vector))
            direction = normalize_vector(self._projection @ unit)
            tip = length * self._radius * direction
            set_arrow(arrow, np.zeros(2), tip, scale)
            arrow.set_linewidth(2.5 if scene.highlight == name == "w" else 0)
            offset = 11 * direction[::-1] * (1, -1) if name == "u" else 9 * direction
            set_label(label, name if direction.any() else "", tip + scale * offset)
