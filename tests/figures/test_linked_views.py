import numpy as np
import pytest

from perceptron_gui.analysis.lifting import THIRD_FEATURES, fit_lifted_planes
from perceptron_gui.analysis.separability import analyze_separability
from perceptron_gui.figures.linked.hidden_space import HiddenSpace
from perceptron_gui.figures.linked.novikoff import NovikoffView
from perceptron_gui.figures.linked.space import intersect_cube
from perceptron_gui.figures.linked.xor_network import XorNetwork
from perceptron_gui.figures.weight_space import WeightSpace
from perceptron_gui.presenters.proof import compute_update_bound, explain_proof
from tests.figures.test_side_views import draw
from tests.helpers import train_on


def test_weight_space_step_is_perpendicular_to_the_samples_line():
    snapshot = train_on("intro").get_snapshot(3)
    view, record = draw(WeightSpace, snapshot), snapshot.record
    start, end = view.explained.get_xydata()
    step = (record.weights_after - record.weights_before)[:2]
    assert (end - start) @ step == pytest.approx(0, abs=1e-9)
    assert view.viewport.units_per_pixel[0] == pytest.approx(view.viewport.units_per_pixel[1])


def test_weight_space_of_one_feature_is_the_plane_of_w_and_b():
    snapshot = train_on("separable", dimensions=1, samples=10).get_final_snapshot()
    view = draw(WeightSpace, snapshot)
    assert view.point == pytest.approx(snapshot.model.weights)
    assert view.region.get_path().contains_point(view.point)


def test_cube_section_is_an_ordered_hexagon():
    vertices = intersect_cube(np.array([1.0, 1, 1, 0]))
    edges = vertices - np.roll(vertices, 1, axis=0)
    assert np.linalg.norm(edges, axis=1) == pytest.approx([2**0.5] * 6)


@pytest.mark.parametrize(("data", "expected"), [("xor", "product"), ("circles", "radius")])
def test_only_the_matching_lift_separates(data, expected):
    samples = train_on(data).problem.train
    planes = fit_lifted_planes(samples)
    assert [name for name, plane in planes.items() if not plane.mistake_count] == [expected]
    *w, b = planes[expected].weights
    assert (samples.y * (THIRD_FEATURES[expected].append_to(samples.x) @ w + b) > 0).all()


@pytest.mark.parametrize("dimensions", [1, 2, 5])
def test_novikoff_picture_has_the_exact_lengths(dimensions):
    run = train_on("separable", dimensions=dimensions, samples=30)
    view = draw(NovikoffView, run.get_snapshot(1))
    margin = view.scene.analysis.margin
    for line, expected in ((view.radius_line, margin.radius), (view.margin_line, margin.margin)):
        assert np.linalg.norm(np.diff(line.get_xydata(), axis=0)) == pytest.approx(expected)
    assert np.hypot(*view.points.T).max() <= margin.radius + 1e-9


def test_proof_matches_li_hang():
    run = train_on("lihang")
    sections = explain_proof(run.get_final_snapshot(), analyze_separability(run.problem.train))
    assert [str(section.equations[-1]) for section in sections[2:]] == [
        "11 ≤ 7×26 = 182",
        "7 ≤ 117",
    ]


@pytest.mark.parametrize("start", [(1.0, -3.0, 1.0), (-90.0, -70.0, 50.0), (2.0, 2.0, -1.0)])
def test_general_bound_holds_for_nonzero_initial_weights(start):
    run = train_on("intro", start=start)
    margin, w = analyze_separability(run.problem.train).margin, np.array(start)
    k = compute_update_bound(margin, w @ margin.separator, w @ w)
    assert run.update_count <= k
    expected = (w @ w + k * margin.radius**2) ** 0.5
    assert w @ margin.separator + k * margin.margin == pytest.approx(expected)


@pytest.mark.parametrize("hidden", [(1,), (2,), (8, 5)])
def test_hidden_space_side_is_the_predicted_class(hidden):
    run = train_on("moons", algorithm="mlp", hidden=hidden, activation="tanh", max_epochs=3)
    snapshot = run.get_final_snapshot()
    view = draw(HiddenSpace, snapshot)
    is_positive = view.sides[1].get_path().contains_points(view.markers.points)
    assert (is_positive == snapshot.model.train_classes).all()


def test_textbook_network_computes_xor():
    run = train_on("xor", standardize=True)
    view = draw(XorNetwork, run.get_snapshot(0))
    assert (view.activations[:, 4] == run.problem.train.labels).all()
