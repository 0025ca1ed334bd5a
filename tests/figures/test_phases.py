"""The main plot shows each phase of an update, and each of its parts can be switched off."""

from itertools import combinations

import numpy as np
import pytest

from perceptron_gui.figures.export import create_export_figure, render_pixels
from perceptron_gui.figures.export_size import ExportSize
from perceptron_gui.figures.labels import FormulaLabel
from perceptron_gui.figures.layers.boundary import BoundaryLayer
from perceptron_gui.figures.layers.highlight import MAX_RINGS, HighlightLayer
from perceptron_gui.figures.layers.model_parts import AlphaLayer
from perceptron_gui.figures.layers.regions import RegionLayer
from perceptron_gui.figures.layers.registry import MODEL_PARTS, PARTS
from perceptron_gui.figures.layers.vectors import VectorLayer
from perceptron_gui.figures.layers.visit import VisitLayer
from perceptron_gui.figures.main_plot import MainPlot
from perceptron_gui.figures.scene import Scene, ViewOptions
from perceptron_gui.figures.theme import DARK, LIGHT
from perceptron_gui.presenters.explanation.phases import Phase
from tests.helpers import train_on


def make_scene(run, update, phase=Phase.TURN, progress=1.0, highlight="", **options):
    snapshot, options = run.get_snapshot(update), ViewOptions(**options)
    if phase is Phase.TURN:
        return Scene(snapshot, options, highlight=highlight)
    phase_fields = {"upcoming": snapshot, "upcoming_phase": phase, "phase_progress": progress}
    return Scene(snapshot.previous, options, **phase_fields)


def draw(*arguments, **options):
    plot = MainPlot(create_export_figure(ExportSize(6, 6, 72)), LIGHT, for_export=True)
    plot.show(make_scene(*arguments, **options))
    return plot


def get_labels(plot):
    labels = plot.axes.findobj(FormulaLabel)
    return {label.text: label for label in labels if label.get_visible()}


def get_legend(plot):
    return [text.get_text() for text in plot.heading.legend.get_texts()]


def get_ends(arrow):
    outline = arrow.get_xy()
    return np.array([outline[[0, 6]].mean(axis=0), outline[3]])


def test_labels_follow_the_phases():
    run = train_on("intro")
    assert [set(get_labels(draw(run, 2, phase))) for phase in Phase] == [
        {"w", "x₅"},
        {"w", "x₅", "y₅(w·x₅ + b) = −7"},
        {"w", "x₅", "ηy₅x₅", "new w"},
        {"w", "x₅", "ηy₅x₅", "old w"},
    ]


def test_negative_sample_is_reversed_and_slides_to_the_tip_of_w():
    run = train_on("intro")
    arrows = (draw(run, 2, Phase.ADD, p).find_layer(VectorLayer).update_arrow for p in (0, 0.3, 1))
    assert np.array([get_ends(arrow) for arrow in arrows]) == pytest.approx(
        np.array([[(0, 0), (1, -2)], [(0, 0), (-1, 2)], [(3, -1), (2, 1)]])
    )


def test_perpendicular_ends_on_the_old_boundary():
    plot = draw(train_on("intro"), 2, Phase.TEST)
    ends = plot.find_layer(VisitLayer).perpendicular.get_xydata()
    assert ends == pytest.approx(np.array([(1, -2), (-1.1, -1.3)]))


@pytest.mark.parametrize("data", ["intro", "lihang"])
def test_labels_cover_no_sample_and_no_other_label(data):
    run = train_on(data)
    plot = draw(run, 0)
    for update in range(1, run.update_count + 1):
        for phase in Phase:
            plot.show(make_scene(run, update, phase))
            boxes = [label.get_window_extent() for label in get_labels(plot).values()]
            samples = plot.axes.transData.transform(run.problem.train.x)
            assert not any(box.padded(6).count_contains(samples) for box in boxes)
            assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_converged_end_has_only_w():
    plot = draw(train_on("intro"), 5)
    assert set(get_labels(plot)) == {"w"}
    assert get_legend(plot) == ["+1", "−1", "decision boundary"]


@pytest.mark.parametrize("phase", [Phase.TEST, Phase.ADD])
def test_practice_reveals_neither_the_test_nor_the_update(phase):
    assert set(get_labels(draw(train_on("intro"), 2, phase, practice=True))) == {"w", "x₅"}


def test_dual_marker_grows_during_add():
    run = train_on("lihang", algorithm="dual")
    start, end = (draw(run, 3, Phase.ADD, progress) for progress in (0, 1))
    old, new = (plot.find_layer(AlphaLayer).growing.get_markersize() for plot in (start, end))
    assert old < new
    assert "α₃: 1 → 2" in get_labels(end)


def test_scale_of_w_is_stated_and_constant_through_a_run():
    run = train_on("intro", rate=10)
    plot, scales = draw(run, 0), set()
    for snapshot in run.iter_snapshots():
        plot.show(Scene(snapshot))
        scales.add(plot.vector_scale)
        assert plot.weight_tip == pytest.approx(plot.vector_scale * snapshot.model.weights[:2])
        assert plot.viewport.visible_box.contains(plot.weight_tip[None]).all()
    (scale,) = scales
    assert f"w is scaled by {scale:g}." in plot.note.get_text()


@pytest.mark.parametrize(
    ("point", "symbol"), [((1.5, -0.5), "w"), ((2, 2), "x"), ((1, 1), "x"), ((0, 2), "b")]
)
def test_symbol_is_found_and_emphasized(point, symbol):
    run = train_on("intro")
    plot = draw(run, 1)
    assert (plot.find_symbol(np.array(point)), plot.find_symbol(np.array([-4, 0]))) == (symbol, "")
    highlighted = draw(run, 1, highlight=symbol)
    assert (render_pixels(plot.figure) != render_pixels(highlighted.figure)).any()


@pytest.mark.parametrize("part", PARTS)
def test_hiding_a_part_changes_the_image_but_not_the_axes(part):
    options = {
        "test": {"test_size": 0.25},
        "alpha": {"algorithm": "dual"},
        "units": {"algorithm": "mlp", "max_updates": 3},
    }
    data = "intro" if part == "test" else "lihang"
    run = train_on(data, **options.get(part, {}))
    shown, hidden = (
        draw(run, 1 if part == "test" else 2, hidden=frozenset(parts)) for parts in ((), (part,))
    )
    assert (render_pixels(shown.figure) != render_pixels(hidden.figure)).any()
    assert shown.axes.bbox.bounds == hidden.axes.bbox.bounds


def test_plain_scatter_plot_lists_only_the_classes():
    plot = draw(train_on("intro"), 2, hidden=MODEL_PARTS)
    assert (get_legend(plot), get_labels(plot), plot.weight_tip) == (["+1", "−1"], {}, None)


def test_dense_data_has_few_rings_and_a_note_below_the_axes():
    run = train_on("noisy", samples=5000, max_updates=3)
    zero, later = (draw(run, update) for update in (0, 3))
    assert not zero.find_layer(HighlightLayer).misclassified.get_visible()
    assert len(later.find_layer(HighlightLayer).misclassified.get_xydata()) == MAX_RINGS
    assert 0 < later.note.get_window_extent().y1 < later.axes.bbox.y0


def test_multiclass_plot_shows_one_model():
    run = train_on("iris", follow="virginica", max_epochs=5)
    for update, is_combined in ((3, False), (run.update_count, True)):
        plot, snapshot = draw(run, update), run.get_snapshot(update)
        assert bool(plot.find_layer(RegionLayer)) == is_combined
        assert bool(plot.find_layer(BoundaryLayer)) != is_combined
        mask = (snapshot.classifier if is_combined else snapshot.model).mistake_mask
        rings = plot.find_layer(HighlightLayer).misclassified.get_xydata()
        assert (rings == plot.sample_layer.train.points[mask]).all()


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_twelve_classes_have_twelve_colors(theme):
    assert len({theme.get_class_style(index)[0] for index in range(12)}) == 12
