from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from matplotlib.text import Text

from perceptron_gui.analysis.separability import analyze_separability
from perceptron_gui.figures.export import render_for_export, write_figure
from perceptron_gui.figures.export_size import ExportSize
from perceptron_gui.figures.fonts import find_chinese_font
from perceptron_gui.figures.geometry import Box
from perceptron_gui.figures.layers import (
    boundary,
    highlight,
    model_parts,
    overlays,
    references,
    regions,
    vectors,
    visit,
)
from perceptron_gui.figures.main_plot import MainPlot
from perceptron_gui.figures.scene import Scene, ViewOptions
from perceptron_gui.i18n import set_language
from tests.helpers import make_dataset, train_on


def draw(snapshot, **options):
    scene = Scene(
        snapshot, ViewOptions(**options), analysis=analyze_separability(snapshot.problem.train)
    )
    plot = render_for_export(MainPlot, scene, ExportSize(7, 6, 70))
    plot.figure.canvas.draw()
    return plot


def find_layer(plot, layer_class):
    return next(layer for layer in plot.layers if isinstance(layer, layer_class))


def get_boundary_points(plot):
    return find_layer(plot, boundary.BoundaryLayer).boundary.get_xydata()


def get_shaded_side(plot, *point):
    """Return the class whose color the pixel at `point` has."""
    x, y = plot.axes.transData.transform(point).astype(int)
    red, _green, blue = np.asarray(plot.figure.canvas.buffer_rgba())[-y, x, :3].astype(int)
    return "positive" if blue > red + 8 else "negative" if red > blue + 8 else "neither"


def test_half_planes_have_class_colors_and_w_is_perpendicular():
    plot = draw(train_on("lihang").get_final_snapshot())
    assert (get_shaded_side(plot, 3.5, 1.5), get_shaded_side(plot, 1.5, 0.4)) == (
        "positive",
        "negative",
    )
    assert get_boundary_points(plot).sum(axis=1) == pytest.approx([3, 3])
    ends = plot.axes.transData.transform(get_boundary_points(plot))
    origin, tip = plot.axes.transData.transform([(0, 0), plot.weight_tip])
    assert (tip - origin) @ (ends[1] - ends[0]) == pytest.approx(0, abs=1e-6)
    assert plot.viewport.units_per_pixel[0] == pytest.approx(plot.viewport.units_per_pixel[1])


def test_zero_w_shades_the_whole_plane_and_adds_a_note():
    plot = draw(train_on("lihang").get_snapshot(4))
    assert not len(get_boundary_points(plot))
    assert {get_shaded_side(plot, 3.5, 1.5), get_shaded_side(plot, -0.5, 0.4)} == {"negative"}
    assert "every sample scores −2" in plot.note.get_text()
    assert find_layer(plot, highlight.HighlightLayer).misclassified.get_xydata().tolist() == [
        [3, 3],
        [4, 3],
    ]
    assert find_layer(plot, visit.VisitLayer).updated.get_xydata().tolist() == [[1, 1]]
    assert find_layer(plot, boundary.BoundaryLayer).previous.get_xydata().sum(
        axis=1
    ) == pytest.approx([1, 1])


def test_updated_sample_is_visible_inside_its_highlight_in_dense_data():
    snapshot = train_on([[1, 1, 1]] + [[-5, n / 200, -1] for n in range(2000)]).get_snapshot(1)
    plot = draw(snapshot)
    x, y = plot.axes.transData.transform((1, 1)).astype(int)
    assert np.asarray(plot.figure.canvas.buffer_rgba())[-y, x + 4, :3].min() > 150


def test_legend_markers_are_opaque_for_dense_data():
    keys = draw(
        train_on("blobs", samples=30_000, max_epochs=1).get_final_snapshot()
    ).heading.legend.legend_handles
    assert [key.get_alpha() for key in keys[:2]] == [None, None]
    assert keys[4].get_markeredgewidth() > 1


def test_vertical_boundary_is_drawn():
    assert get_boundary_points(draw(train_on([[1, 0, -1], [3, 0, 1]]).get_final_snapshot()))[
        :, 0
    ] == pytest.approx([2, 2])


def test_one_feature_boundary_is_a_threshold():
    assert get_boundary_points(draw(train_on([[5, -1], [6, -1], [7, 1]]).get_final_snapshot()))[
        :, 0
    ] == pytest.approx([19 / 3] * 2)


@pytest.mark.parametrize(
    ("rows", "start"),
    [
        ([[100, 100, -1], [101, 102, 1]], (1, 0.001, -100.5)),
        ([[20, 30_000, -1], [60, 90_000, 1]], (1, 0.001, -100)),
        ([[1e99, 1e-99, -1], [3e99, 2e-99, 1]], (1, 0.001, -2e99)),
    ],
)
def test_limits_fit_the_data_and_the_boundary_is_clipped(rows, start):
    plot = draw(train_on(rows, start=start).get_snapshot(0))
    box, x = plot.viewport.visible_box, np.array(rows)[:, :2]
    assert box.contains(x).all()
    assert (box.size < 8 * np.ptp(x, axis=0)).all()
    assert np.abs((get_boundary_points(plot) - box.center) / box.size).max(axis=1) == pytest.approx(
        [0.5, 0.5]
    )


def test_arrow_points_to_a_boundary_outside_the_view():
    plot = draw(train_on([[100, 100, -1], [101, 102, 1]], start=(1, 0.001, 0)).get_snapshot(0))
    assert "outside the view" in plot.note.get_text()
    outline = find_layer(plot, boundary.BoundaryLayer).direction_arrow.get_xy()
    assert outline[3, 0] < outline[0, 0] < plot.viewport.visible_box.center[0]


def test_slice_has_a_caption_and_highlights_use_all_features():
    snapshot = train_on("iris", positive="virginica", max_epochs=5).get_final_snapshot()
    plot = draw(snapshot, projection="slice", pair=(2, 0))
    assert "2 of 4 features" in plot.heading.caption.get_text()
    assert plot.axes.get_xlabel() == "petal length (cm)"
    assert (
        find_layer(plot, highlight.HighlightLayer).misclassified.get_xydata()
        == snapshot.problem.train.x[snapshot.mistake_mask][:, [2, 0]]
    ).all()


@pytest.mark.parametrize("algorithm", ["primal", "kernel", "mlp"])
def test_score_view_x_has_the_sign_of_the_score(algorithm):
    snapshot = train_on(
        "breast-cancer", algorithm=algorithm, standardize=True, max_updates=15
    ).get_final_snapshot()
    distances = draw(snapshot).sample_layer.train.points[:, 0]
    assert (np.sign(distances) == np.sign(snapshot.model.train_scores)).all()


def test_score_view_x_is_the_signed_distance():
    snapshot = train_on("digits", positive="0").get_snapshot(20)
    plane = draw(snapshot).projection.plane
    assert plane.project_points(snapshot.problem.train.x)[:, 0] == pytest.approx(
        snapshot.model.train_scores / snapshot.model.weight_norm
    )
    assert plane.axes @ plane.axes.T == pytest.approx(np.eye(2))


@pytest.mark.parametrize("algorithm", ["kernel", "mlp"])
def test_nonlinear_regions_match_the_classifier(algorithm):
    plot = draw(
        train_on("circles", algorithm=algorithm, samples=60, spread=0.01).get_final_snapshot()
    )
    patches = find_layer(plot, regions.RegionLayer).patches
    assert [patches[1].get_path().contains_point(p) for p in ((0, 0), (1, 0), (0, -1))] == [
        True,
        False,
        False,
    ]


def test_multiclass_regions_match_the_predictions():
    snapshot = train_on(
        "iris", features=("3", "4"), algorithm="averaged", standardize=True
    ).get_final_snapshot()
    patches = find_layer(draw(snapshot), regions.RegionLayer).patches
    inside = np.column_stack(
        [p.get_path().contains_points(snapshot.problem.train.x) for p in patches]
    )
    assert np.mean(inside.argmax(axis=1) == snapshot.classifier.train_classes) > 0.97


def test_user_text_is_not_parsed_as_markup():
    data = make_dataset([[1, 2, "_neg"], [3, 4, "<b>x</b>"]], ("cost_$_per_$", r"$\frac$"))
    texts = {
        text.get_text() for text in draw(train_on(data).get_final_snapshot()).figure.findobj(Text)
    }
    assert {"cost_$_per_$", r"$\frac$", "_neg (+)", "<b>x</b> (−)"} <= texts


@pytest.mark.skipif(not find_chinese_font(), reason="no Chinese font is installed")
def test_chinese_labels_have_no_missing_glyphs():
    data = replace(make_dataset([[1, 2, "否"], [3, 4, "是"]], ("密度", "含糖率")), name="西瓜")
    assert (
        draw(train_on(data).get_final_snapshot()).axes.get_xlabel() == "密度"
    )  # a missing glyph warns, and so fails


def test_marker_size_grows_with_alpha():
    sized = find_layer(
        draw(train_on("lihang", algorithm="dual").get_final_snapshot()), model_parts.AlphaLayer
    ).sized.values()
    sizes = {
        tuple(p): artist.get_markersize() for artist in sized for p in artist.get_xydata().tolist()
    }
    assert set(sizes) == {(3, 3), (1, 1)}
    assert sizes[1, 1] > sizes[3, 3]


def test_overlays_match_hand_computed_coordinates():
    names = frozenset({"distances", "trail", "hulls", "widest"})
    plot = draw(train_on("lihang").get_snapshot(6), overlays=names)
    layer = find_layer(plot, vectors.VectorLayer)
    tips = [layer.other_arrow.get_xy()[3], layer.update_arrow.get_xy()[3], plot.weight_tip]
    # The vectors are collinear, so the first two are offset to either side.
    assert np.mean(tips, axis=1) == pytest.approx([3, 2, 2])
    assert np.diff(tips).ravel() == pytest.approx([0.22, -0.22, 0], abs=0.03)
    strokes = find_layer(plot, overlays.DistanceLayer).segments.get_xydata()
    assert strokes[:2] == pytest.approx(np.array([[1, 1], [0.5, 0.5]]))
    widest = find_layer(plot, references.MaxMarginLayer).lines[0][0].get_xydata()[:2]
    assert widest.sum(axis=1) == pytest.approx([4, 4], abs=1e-3)
    trail = np.vstack(
        [artist.get_xydata() for artist in find_layer(plot, overlays.TrailLayer).lines]
    ).sum(axis=1)
    assert set(trail[~np.isnan(trail)].round(2)) == {-0.33, 0, 1, 0.33}


def test_target_function_separates_standardized_samples():
    snapshot = train_on("separable", standardize=True).get_final_snapshot()
    (target,) = find_layer(
        draw(snapshot, overlays=frozenset({"target"})), references.TargetLayer
    ).lines[0][1]
    assert (
        snapshot.problem.train.y * (snapshot.problem.train.x @ target[:2] + target[2]) > 0
    ).all()


@pytest.mark.parametrize("center", [(3.4, -4.4), (3.5, 3.5)])
def test_w_arrow_is_in_view_when_the_boundary_crosses_a_corner(center):
    plot = draw(train_on("lihang").get_final_snapshot())
    plot.viewport.requested_box = Box(np.array(center) - 2.1, np.array(center) + 2.1)
    plot.refresh()
    drawn = find_layer(plot, boundary.BoundaryLayer)
    assert drawn.label.get_text() == "w"
    assert plot.viewport.visible_box.contains(
        np.vstack([drawn.arrow.xy, drawn.label.get_position()])
    ).all()
    plot.viewport.has_equal_scale = False
    plot.refresh()
    assert (drawn.label.get_text(), sum(drawn.label.get_position()) > 3) == ("+", True)


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_a_caption_wraps_inside_the_margin(language):
    if language == "zh_CN" and not find_chinese_font():
        pytest.skip("no Chinese font")
    set_language(language)
    scene = Scene(train_on("iris").get_final_snapshot(), ViewOptions(projection="slice"))
    caption = render_for_export(MainPlot, scene, ExportSize(4, 4, 100)).heading.caption
    assert 300 < caption.get_window_extent().x1 < 390


@pytest.mark.parametrize("inches", [3, 4, 7])
def test_score_view_tick_labels_do_not_overlap(inches):
    scene = Scene(train_on("breast-cancer", max_epochs=5).get_final_snapshot())
    plot = render_for_export(MainPlot, scene, ExportSize(inches, 6, 100))
    plot.figure.canvas.draw()
    boxes = [label.get_window_extent() for label in plot.axes.get_xticklabels()]
    assert len(boxes) >= 3
    assert all(left.x1 < right.x0 for left, right in pairwise(boxes))


@pytest.mark.parametrize(("samples", "is_rasterized"), [(100, False), (20_000, True)])
def test_dense_data_is_rasterized_in_svg(tmp_path, samples, is_rasterized):
    scene = Scene(train_on("noisy", samples=samples, max_updates=1).get_final_snapshot())
    write_figure(render_for_export(MainPlot, scene, ExportSize(dpi=100)).figure, tmp_path / "a.svg")
    svg = (tmp_path / "a.svg").read_text("utf-8")
    assert ("<image" in svg, svg.count("<use") < 3000) == (is_rasterized, True)
