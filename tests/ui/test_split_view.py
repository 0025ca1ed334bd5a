import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QDialog

from perceptron_gui.figures.linked.space import Camera
from perceptron_gui.ui.app.main_window import list_main_windows
from tests.ui.driver import LEFT, Driver


def open_split(launch, *arguments, view=None):
    app = launch(*arguments)
    app.trigger_actions("split_view")
    if view:
        app.select_item("secondary_view", view)
    return app, app.find_widget("secondary_canvas")


def drag(app, canvas, start, *positions):
    app.qtbot.mousePress(canvas, LEFT, pos=start)
    for position in positions:
        app.qtbot.mouseMove(canvas, position)
        app.wait_until_idle()
    app.qtbot.mouseRelease(canvas, LEFT, pos=positions[-1])
    app.wait_until_idle()


def test_second_view_replaces_the_side_pane_at_the_plots_size(launch):
    app, canvas = open_split(launch, "intro")
    assert canvas.isVisible()
    assert not app.window.side.isVisible()
    assert canvas.width() == pytest.approx(app.canvas.width(), rel=0.15)
    app.open_tab("curves")
    assert app.window.side.isVisible()
    assert not canvas.isVisible()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("intro", "weight_space"),
        ("xor", "lift"),
        ("separable --dimensions 3", "space"),
        ("xor --algorithm mlp", "hidden_space"),
        ("iris", "novikoff"),
    ],
)
def test_default_view_depends_on_the_run(launch, arguments, expected):
    app, _canvas = open_split(launch, *arguments.split())
    assert app.find_widget("secondary_view").currentData() == expected


def test_dragging_w_sets_the_weights_as_one_undo_step(launch):
    app, canvas = open_split(launch, "intro")
    path = [app.map_point(*point, canvas=canvas) for point in ((1, -3), (2, 0), (2, 2))]
    drag(app, canvas, *path)
    assert app.weights == pytest.approx([2, 2, 1], abs=0.06)
    app.trigger_actions("undo")
    assert app.weights == [1, -3, 1]


def test_arrow_keys_move_w_without_stepping(launch):
    app, canvas = open_split(launch, "intro")
    app.set_focus(canvas)
    app.press_keys("Right", "Up")
    assert (app.snapshot.update, app.weights) == (0, [2, -2, 1])


def test_camera_and_view_survive_a_language_switch(launch):
    app, canvas = open_split(launch, "intro", view="lift")
    drag(app, canvas, QPoint(200, 200), QPoint(240, 210))
    camera = canvas.view.camera
    assert camera.azimuth < Camera().azimuth
    app.find_action("language_zh_CN").trigger()
    app.qtbot.waitUntil(
        lambda: any(w.isVisible() and w is not app.window for w in list_main_windows())
    )
    (window,) = (window for window in list_main_windows() if window.isVisible())
    app = Driver(window, app.qtbot)
    app.wait_until_idle()
    assert app.find_widget("secondary_canvas").isVisible()
    assert app.find_widget("secondary_canvas").view.camera == camera


def test_lift_defaults_to_a_separating_feature(launch):
    app, canvas = open_split(launch, "xor")
    assert app.find_widget("third_feature").currentData() == "product"
    assert "all 4 samples are separated" in canvas.view.heading.caption.get_text()
    app.select_item("third_feature", "radius")
    assert "No separating plane" in canvas.view.heading.caption.get_text()


def test_proof_follows_the_playhead_and_restarts_from_zeros(launch):
    app, _canvas = open_split(launch, "intro", view="novikoff")
    assert "w⁽⁰⁾·u + kηγ" in app.find_widget("proof").accessibleDescription()
    app.click_button("start_from_zeros")
    app.trigger_actions("step")
    assert "1 ≤ 33" in app.find_widget("proof").accessibleDescription()


def test_click_selects_the_sample_in_both_views(launch):
    app, canvas = open_split(launch, "intro", view="novikoff")
    app.qtbot.mouseClick(canvas, LEFT, pos=app.map_point(*canvas.view.points[6], canvas=canvas))
    assert app.canvas.view.scene.selection.train_index == 6


def test_presentation_keeps_both_views(launch):
    app, canvas = open_split(launch, "intro")
    app.trigger_actions("present")
    assert (canvas.isVisible(), app.window.side.isVisible()) == (True, False)
    app.trigger_actions("present", "split_view")
    assert (canvas.isVisible(), app.window.side.isVisible()) == (False, True)


def test_export_uses_the_camera_on_screen(launch, answers, tmp_path):
    app, canvas = open_split(launch, "xor")
    images = []
    for name in ("before.png", "after.png"):
        answers.file = tmp_path / name
        app.click_button("export_view")
        next(filter(QDialog.isVisible, app.window.findChildren(QDialog))).accept()
        app.wait_until_idle()
        images.append(np.array(Image.open(answers.file)))
        drag(app, canvas, QPoint(200, 200), QPoint(260, 200))
    assert not np.array_equal(*images)


def test_weight_space_shows_the_whole_path_after_run_to_end(launch):
    app, canvas = open_split(launch, "intro")
    app.trigger_actions("run_to_end")
    assert len(canvas.view.path.get_xydata()) == app.snapshot.update + 1
    assert canvas.view.step.get_visible()
