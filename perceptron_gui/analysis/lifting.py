"""Lift two features into three dimensions, and find a plane that separates the classes there."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.separability import analyze_separability
from perceptron_gui.arrays import Floats
from perceptron_gui.data.problem import SampleSet
from perceptron_gui.errors import Progress, ignore_progress


class ThirdFeature(NamedTuple):
    formula: str
    compute: Callable[[Floats, Floats], Floats]

    def append_to(self, x: Floats) -> Floats:
        """Map `x` from shape (n, 2) to shape (n, 3)."""
        return np.column_stack([x, self.compute(x[:, 0], x[:, 1])])


THIRD_FEATURES = {
    "product": ThirdFeature("x⁽¹⁾x⁽²⁾", np.multiply),
    "radius": ThirdFeature("‖x‖²", lambda first, second: first**2 + second**2),
}


class LiftedPlane(NamedTuple):
    weights: tuple[float, ...]
    """(w₁, w₂, w₃, b): the maximum-margin plane, or else the least-squares plane."""
    mistake_count: int
    """Counted on every sample. The plane separates only if this is 0."""


def fit_lifted_planes(
    samples: SampleSet, progress: Progress = ignore_progress
) -> dict[str, LiftedPlane]:
    """Return a plane for each of `THIRD_FEATURES`."""
    return {
        name: _fit_plane(feature.append_to(samples.x), samples, progress)
        for name, feature in THIRD_FEATURES.items()
    }


def _fit_plane(x: Floats, samples: SampleSet, progress: Progress) -> LiftedPlane:
    # The margin is maximized in the unit cube, which is how the data is drawn.
    low, size = x.min(axis=0), np.ptp(x, axis=0)
    size[size == 0] = 1
    scaled = (x - low) / size
    analysis = analyze_separability(samples._replace(x=scaled), progress=progress)
    weights = analysis.max_margin_weights
    if weights is None and analysis.margin:
        weights = analysis.margin.separator
    if weights is None:
        weights = np.linalg.lstsq(np.column_stack([scaled, np.ones(len(x))]), samples.y)[0]
        weights = weights.round(12)  # a plane that is only rounding error is no plane
    w = weights[:-1] / size
    b = weights[-1] - w @ low
    return LiftedPlane((*w.tolist(), float(b)), int(np.sum(samples.y * (x @ w + b) <= 0)))
