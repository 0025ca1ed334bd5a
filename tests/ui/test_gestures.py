"""Dragging and double-clicking on the plot with no tool chosen, and the weight sliders."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from tests.ui.driver import LEFT
from tests.ui.mouse import double_click

Cursor = Qt.CursorShape
INITIAL_WEIGHTS = [1, -3, 1]


@pytest.fixture
def app(launch):
    return launch("intro")


def get_samples(app):
    return app.snapshot.problem.dataset.x.tolist()


def get_shown_values(app):
    return [app.find_widget(f"{name}_value").text() for name in ("w1", "w2", "b")]


def add_sample(app, point, class_name):
    menu = double_click(app, app.map_point(*point))
    (action,) = (action for action in menu.actions() if action.text() == class_name)
    app.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    app.wait_until_idle()


def test_dragged_sample_snaps_and_keeps_the_boundary_and_limits(app):
    box = app.canvas.view.viewport.requested_box
    app.drag_on_plot((4, 1), (3.3, 0.2), (3.2, -0.8))
    assert (get_samples(app)[5], app.weights, app.snapshot.update) == ([3, -1], INITIAL_WEIGHTS, 0)
    assert app.canvas.view.viewport.requested_box is box


def test_snapping_is_finer_when_zoomed_in(app):
    app.trigger_actions("zoom_in", "zoom_in")
    app.drag_on_plot((2, 0), (1.45, -0.55))
    assert get_samples(app)[7] == [1.5, -0.5]


def test_dragging_a_sample_keeps_the_update_or_the_end(app):
    app.trigger_actions("step")
    app.drag_on_plot((4, 1), (3, 1))
    assert app.snapshot.update == 1
    app.trigger_actions("run_to_end")
    app.drag_on_plot((-4, 3), (-3, 4))
    assert (get_samples(app)[1], app.playhead.is_at_end) == ([-3, 4], True)


def test_dragging_the_tip_sets_the_initial_weights(app):
    app.trigger_actions("step")
    app.drag_on_plot((3, -1), (3, 1), (3.2, 2.9))
    assert (app.weights, app.snapshot.update) == ([3, 3, 2], 0)
    assert get_shown_values(app) == ["3", "3", "2"]
    app.trigger_actions("undo")
    assert (app.weights, app.snapshot.update) == ([3, -1, 2], 1)
    app.trigger_actions("redo")
    assert app.weights == [3, 3, 2]


def test_boundary_slides_by_its_line_and_turns_by_a_handle(app):
    app.drag_on_plot((-2.5, -0.5), (-2.5, 0.5))
    assert app.weights == [1, -3, 4]
    handles = app.canvas.view.boundary_handles
    right, middle = handles[handles[:, 0].argmax()], handles.mean(axis=0)
    app.drag_on_plot(right, middle + np.array([0, 3]))
    assert app.weights == [4, 0, 0]


def test_boundary_without_bias_turns_about_the_origin(launch):
    app = launch("intro", "--no-bias")
    app.drag_on_plot((-3, -1), (-3, -3))
    assert (app.weights, app.find_widget("b_slider").isVisible()) == ([3, -3, 0], False)


def test_dual_form_explains_why_the_boundary_is_fixed(launch):
    app = launch("intro", "--algorithm", "dual")
    app.trigger_actions("step")
    app.drag_on_plot((-1.5, 1), (0, 3))
    assert ("α = 0" in app.message, app.weights) == (True, [2, 2, 1])
    assert not app.find_widget("weight_bar").isVisible()


def test_escape_restores_the_picks_the_run_and_the_redo_step(app):
    app.click_plot(-1, 4)
    app.click_plot(-4, 3)
    app.trigger_actions("undo")
    run, history = app.snapshot.run, app.session.latest.history
    app.drag_on_plot((4, 1), (3, 2), on_move=lambda: app.press_keys("Esc"))
    assert (app.snapshot.run, app.snapshot.update, app.snapshot.is_picked) == (run, 1, True)
    assert (app.session.latest.history[:2], app.message) == (history[:2], "")
    assert not app.session.latest.has_unsaved_data


def test_undo_of_two_drags_restores_the_recorded_run(app):
    app.click_plot(-1, 4)
    app.trigger_actions("run_to_end")
    run = app.snapshot.run
    app.drag_on_plot((4, 1), (3, 1), (3, 2))
    assert "Undo restores them" in app.message
    app.drag_on_plot((3, 2), (3, 3))
    app.trigger_actions("undo", "undo")
    assert (app.snapshot.run, app.playhead.is_at_end) == (run, True)


def test_drag_back_to_its_origin_leaves_no_change(app):
    app.drag_on_plot((4, 1), (3, 2), (4.1, 1))
    assert (app.session.is_modified, app.session.latest.history.past) == (False, ())


def test_click_with_jitter_and_double_click_each_pick_once(app):
    position = app.map_point(-1, 4)
    app.qtbot.mousePress(app.canvas, LEFT, pos=position)
    app.qtbot.mouseMove(app.canvas, position + QPoint(3, 3))
    app.qtbot.mouseRelease(app.canvas, LEFT, pos=position + QPoint(3, 3))
    app.wait_until_idle()
    assert double_click(app, app.map_point(-4, 3)) is None
    app.wait_until_idle()
    assert app.session.settings.picks == ((1, 6), (2, 1))


def test_double_click_adds_either_class_without_predicting(app):
    app.open_tab("predict")
    add_sample(app, (-2.1, 3.2), "+1")
    add_sample(app, (-4, 0), "−1")
    assert get_samples(app)[12:] == [[-2, 3], [-4, 0]]
    assert app.snapshot.problem.train.y[12:].tolist() == [1, -1]
    assert (app.weights, len(app.window.scene_model.predictions.x)) == (INITIAL_WEIGHTS, 0)


def test_double_click_adds_any_of_many_classes_without_picking(launch):
    app = launch("iris", "--features", "3,4")
    add_sample(app, app.snapshot.problem.train.x[0], "virginica")
    assert app.snapshot.problem.dataset.labels[150:].tolist() == [2]
    assert len(app.session.latest.history.past) == 1


def test_dense_data_pans_unless_the_sample_is_selected(launch):
    app = launch("separable", "--samples", 20_000)
    x, viewport = app.snapshot.problem.train.x, app.canvas.view.viewport
    point = x[np.abs(x - 0.5).sum(axis=1).argmin()]
    app.drag_on_plot(point, point - 0.2)
    assert (viewport.is_fitted, app.session.is_modified) == (False, False)
    app.click_plot(*point, button=Qt.MouseButton.RightButton)
    index = app.window.scene_model.selection.train_index
    app.drag_on_plot(point, point - 0.2)
    assert get_samples(app)[index] == pytest.approx(point - 0.2, abs=0.03)


def test_hover_sets_the_cursor_and_the_highlight(app):
    for point, cursor, symbol in (
        ((1, -3), Cursor.OpenHandCursor, "w"),
        ((-2.5, -0.5), Cursor.SizeAllCursor, "b"),
        ((4, 1), Cursor.OpenHandCursor, ""),
        ((-4, 0), Cursor.ArrowCursor, ""),
    ):
        app.qtbot.mouseMove(app.canvas, app.map_point(*point))
        app.wait_until_idle()
        assert (app.canvas.cursor().shape(), app.window.scene_model.highlight) == (cursor, symbol)


def test_sliders_follow_the_run_and_take_keys_and_text(app):
    assert app.find_widget("loss").text() == "loss = 51"
    app.trigger_actions("step")
    assert get_shown_values(app) == ["3", "−1", "2"]
    app.set_focus("w2_slider")
    app.press_keys("Right", "Right")
    assert (app.weights, app.snapshot.update) == ([3, 1, 2], 0)
    app.type_text("b_value", "-0.5")
    app.type_text("w1_value", "three")
    assert (get_shown_values(app), app.message) == (["3", "1", "−0.5"], "“three” is not a number.")
    app.find_widget("reset_start").click()
    app.wait_until_idle()
    assert app.weights == INITIAL_WEIGHTS


@pytest.mark.parametrize("key", ["Esc", None])
def test_slider_drag_is_one_undo_step_and_escape_cancels_it(app, key):
    slider = app.find_widget("w1_slider")
    app.set_focus(app.canvas)
    app.qtbot.mousePress(slider, LEFT, pos=QPoint(slider.width() // 3, 9))
    app.qtbot.mouseMove(slider, QPoint(0, 9))
    app.wait_until_idle()
    assert app.weights == [-5, -3, 1]
    app.press_keys(*filter(None, [key]))
    app.qtbot.mouseRelease(slider, LEFT, pos=QPoint(0, 9))
    app.wait_until_idle()
    assert (len(app.session.latest.history.past), app.canvas.hasFocus()) == (0 if key else 1, True)


def test_neuron_with_one_feature_has_sliders_for_w_and_theta(launch):
    app = launch("not", "--algorithm", "neuron")
    sliders = (app.find_widget(f"{name}_slider") for name in ("w1", "w2", "b"))
    assert [slider.accessibleName() for slider in sliders if slider.isVisible()] == ["w", "θ"]
    app.type_text("b_value", "2")
    assert app.weights == [0, -2]
