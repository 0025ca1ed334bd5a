"""Views show the weights that predict, and name any others."""

import numpy as np
import pytest

from perceptron_gui.figures.calculation import CalculationView
from perceptron_gui.figures.curves import CurveView
from perceptron_gui.figures.gram_matrix import GramMatrix
from perceptron_gui.figures.layers import boundary, model_parts, overlays
from perceptron_gui.figures.neuron import Neuron
from perceptron_gui.figures.tables import UpdatesTable
from perceptron_gui.figures.weight_bars import WeightBars
from perceptron_gui.figures.weight_space import WeightSpace
from tests.figures import test_side_views as side_views
from tests.figures.test_main_plot import draw, find_layer
from tests.figures.test_score_view import get_legend
from tests.helpers import train_on

PREDICTORS = [("pocket", "pocket"), ("averaged", "mean")]


def find_disagreement(data, **options):
    """Return the snapshot at which the running weights and the predictor differ most."""
    return max(
        train_on(data, max_updates=40, **options).iter_snapshots(),
        key=lambda snapshot: (
            (snapshot.model.train_classes != snapshot.predictor.train_classes).sum()
            * snapshot.predictor.weights[:-1].any()
        ),
    )


@pytest.mark.parametrize(("algorithm", "name"), PREDICTORS)
@pytest.mark.parametrize("dimensions", [1, 2, 5])
def test_shading_is_the_prediction(algorithm, name, dimensions):
    snapshot = find_disagreement("separable", algorithm=algorithm, dimensions=dimensions, noise=0.2)
    plot = draw(snapshot)
    region = find_layer(plot, boundary.BoundaryLayer).positive.get_path()
    is_shaded_positive = region.contains_points(plot.sample_layer.train.points)
    assert (is_shaded_positive == snapshot.classifier.train_classes).all()
    assert (is_shaded_positive != snapshot.model.train_classes).any()
    legend = get_legend(plot)
    assert {f"decision boundary ({name})", "misclassified (running)"} <= {*legend}
    running = find_layer(plot, model_parts.RunningBoundaryLayer).boundary
    assert ("running boundary" in legend) == running.get_visible()


@pytest.mark.parametrize("projection", ["score", "slice", "pca"])
def test_running_boundary_lies_where_the_running_score_is_zero(projection):
    snapshot = find_disagreement("separable", algorithm="pocket", dimensions=4, noise=0.2)
    plot = draw(snapshot, projection=projection)
    points = find_layer(plot, model_parts.RunningBoundaryLayer).boundary.get_xydata().copy()
    assert len(points) >= 2
    if projection == "score":
        points[:, 0] = plot.projection._linear_width * np.sinh(points[:, 0])
    x, weights = plot.projection.plane.unproject_points(points), snapshot.model.weights
    assert x @ weights[:-1] + weights[-1] == pytest.approx(0, abs=1e-9)


def test_distances_end_on_the_running_boundary():
    snapshot = find_disagreement("noisy", algorithm="pocket")
    plot = draw(snapshot, overlays=frozenset({"distances"}))
    feet, weights = (
        find_layer(plot, overlays.DistanceLayer).segments.get_xydata()[1::3],
        snapshot.model.weights,
    )
    assert len(feet)
    assert feet @ weights[:2] + weights[2] == pytest.approx(0, abs=1e-9)
    plot = draw(snapshot, overlays=frozenset({"distances"}), practice=True)
    assert not find_layer(plot, overlays.DistanceLayer).segments.get_visible()


@pytest.mark.parametrize(("algorithm", "name"), PREDICTORS)
def test_multiclass_score_view_does_not_claim_the_prediction(algorithm, name):
    snapshot = find_disagreement("iris", algorithm=algorithm, follow="virginica")
    plot = draw(snapshot, projection="score")
    assert ((plot.sample_layer.train.points[:, 0] > 0) == snapshot.predictor.train_classes).all()
    assert not find_layer(plot, boundary.BoundaryLayer).positive.get_visible()
    caption = " ".join(plot.heading.caption.get_text().split())
    assert f"one perceptron (virginica vs. rest · {name})" in caption
    assert "exactly" not in caption


def test_multiclass_legend_is_under_a_fifth_of_the_height():
    plot = draw(
        find_disagreement("iris", algorithm="pocket", follow="virginica"), projection="score"
    )
    assert {"decision boundary (virginica · pocket)", "misclassified (virginica · running)"} <= {
        *get_legend(plot)
    }
    assert plot.heading.legend.get_window_extent().height < plot.figure.bbox.height / 5


def test_the_note_describes_the_pocket():
    plot = draw(train_on("lihang", algorithm="pocket").get_snapshot(4))
    assert plot.note.get_text().startswith("pocket: All weights are 0")


def test_neuron_output_is_the_prediction():
    snapshot = find_disagreement("and", algorithm="pocket")
    outputs = [text.get_text().split()[0] for text in side_views.draw(Neuron, snapshot).table]
    assert outputs == [("−1", "+1")[index] for index in snapshot.classifier.train_classes]


@pytest.mark.parametrize(
    ("view_class", "algorithm", "expected"),
    [
        (Neuron, "pocket", "setosa vs. rest · pocket"),
        (WeightBars, "averaged", "setosa vs. rest · mean"),
        (WeightSpace, "pocket", "setosa vs. rest · running"),
        (CurveView, "pocket", "setosa vs. rest · running"),
        (UpdatesTable, "pocket", "Updates (setosa · running)"),
        (CalculationView, "primal", "setosa vs. rest"),
        (GramMatrix, "dual", "setosa vs. rest"),
    ],
)
def test_side_views_name_their_weights(view_class, algorithm, expected):
    snapshot = train_on(
        "iris", features=("3", "4"), algorithm=algorithm, max_epochs=2
    ).get_snapshot(2)
    texts = side_views.get_texts(side_views.draw(view_class, snapshot))
    assert any(expected in " ".join(text.split()) for text in texts)
