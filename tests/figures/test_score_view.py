"""Every sample is in view, and coincident samples are marked."""

from itertools import product

import numpy as np
import pytest

from perceptron_gui.figures.export import render_for_export, render_pixels
from perceptron_gui.figures.export_size import ExportSize
from perceptron_gui.figures.main_plot import MainPlot
from perceptron_gui.figures.scene import Scene, ViewOptions
from perceptron_gui.figures.update_grid import draw_strip
from tests.helpers import train_on

SIZE = ExportSize(5, 4, 50)
POSITIVE_CORNERS = (0, 0, 0), (1, 0, 0), (1, 0, 1), (1, 1, 0)
CUBE = [[*x, 1 if x in POSITIVE_CORNERS else -1] for x in product((0, 1), repeat=3)]


def draw_plot(snapshot, **options):
    return render_for_export(MainPlot, Scene(snapshot, ViewOptions(**options)), SIZE)


def get_legend(plot):
    return [text.get_text() for text in plot.heading.legend.get_texts()]


def get_marked_positions(plot):
    return np.vstack([line.get_xydata() for line in plot.sample_layer.inner_markers])


def assert_in_view_at_every_update(run):
    plot = draw_plot(run.get_snapshot(0), projection="score")
    for snapshot in run.iter_snapshots():
        plot.show(Scene(snapshot, ViewOptions(projection="score")))
        assert plot.viewport.visible_box.contains(plot.sample_layer.get_sample_positions()).all()
        assert plot.axes.viewLim.get_points() == pytest.approx(np.array(plot.viewport.visible_box))


@pytest.mark.parametrize(
    "options",
    [{}, {"algorithm": "pocket"}, {"algorithm": "kernel"}, {"start": (1e-6, 0, 0, 50)}],
)
def test_cube_corners_are_in_view(options):
    assert_in_view_at_every_update(train_on(CUBE, max_updates=15, **options))


@pytest.mark.parametrize(("dimensions", "scale"), [(3, 1e-9), (5, 1), (40, 1), (6, 1e8)])
def test_heavy_tailed_samples_are_in_view(dimensions, scale):
    x = scale * np.random.default_rng(dimensions).standard_t(2, (60, dimensions))
    rows = [[*sample, index % 2] for index, sample in enumerate(x)]
    assert_in_view_at_every_update(train_on(rows, max_updates=20, test_size=0.3))


def test_limits_do_not_expand_after_a_zoom():
    run = train_on(CUBE)
    plot = draw_plot(run.get_snapshot(0))
    plot.viewport.zoom(4)
    plot.refresh()
    expected = np.array(plot.viewport.visible_box)
    plot.show(Scene(run.get_final_snapshot()))
    assert (np.array(plot.viewport.visible_box) == expected).all()


def test_strip_panels_share_limits_that_contain_every_update():
    run = train_on(CUBE, start=(0, 0, 0, 50), max_updates=4)
    figure = draw_strip(Scene(run.get_final_snapshot()), [0, 4], SIZE)
    first, last = (panel.axes[0] for panel in figure.subfigs)
    assert first.get_xlim() == last.get_xlim()
    assert np.nanmax(np.concatenate([line.get_xdata() for line in last.lines])) < last.get_xlim()[1]


@pytest.mark.parametrize("projection", ["score", "slice", "pca"])
def test_coincident_corners_are_marked_and_share_a_label(projection):
    run, stack_count = train_on(CUBE), 0
    for snapshot in run.iter_snapshots():
        plot = draw_plot(snapshot, projection=projection)
        stacks = {}
        for number, point in enumerate(plot.sample_layer.train.points.round(7).tolist(), 1):
            stacks.setdefault(tuple(point), []).append(str(number))
        labels = {text.get_text() for text in plot.axes.texts}
        assert {", ".join(numbers) for numbers in stacks.values()} <= labels
        expected = {point for point, numbers in stacks.items() if numbers[1:]}
        assert set(map(tuple, get_marked_positions(plot).round(7).tolist())) == expected
        assert ("coincident samples" in get_legend(plot)) == bool(expected)
        stack_count += len(expected)
    assert stack_count or projection == "pca"  # the cube's principal directions are arbitrary


@pytest.mark.parametrize(
    "x", [[(1,), (1,), (4,)], [(1, 2), (1, 2), (4, 3)], [(1, 2, 0)] * 2 + [(4, 3, 1)]]
)
def test_duplicates_are_marked_in_any_dimension(x):
    snapshot = train_on([[*x[0], 1], [*x[1], 1], [*x[2], -1]]).get_final_snapshot()
    plot = draw_plot(snapshot, projection="pca")
    assert get_marked_positions(plot).tolist() == plot.sample_layer.train.points[:1].tolist()


def test_strip_draws_its_legend():
    figure = draw_strip(Scene(train_on(CUBE, algorithm="pocket").get_final_snapshot()), [2], SIZE)
    with_legend = render_pixels(figure).copy()
    figure.legends[0].set_visible(False)
    assert (render_pixels(figure) != with_legend).any()


def test_coincident_marker_has_the_covered_class():
    plot = draw_plot(train_on([[1, 2, -1], [1, 2, 1], [4, 3, -1]], max_updates=1).get_snapshot(0))
    plot.figure.canvas.draw()
    x, y = plot.axes.transData.transform((1, 2)).round().astype(int)
    red, _green, blue, _alpha = np.asarray(plot.figure.canvas.buffer_rgba())[-y, x].astype(int)
    assert blue > red + 80  # the positive circle lies under the negative square


def test_distinct_samples_are_not_marked():
    plot = draw_plot(
        train_on(
            [[1e8, 1e-9, -1], [1e8, 2e-9, 1], [1e8 + 1, 1e-9, 1]], max_updates=1
        ).get_final_snapshot()
    )
    assert not len(get_marked_positions(plot))
