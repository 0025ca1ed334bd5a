import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QTextDocumentFragment, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from perceptron_gui.figures.theme import DARK, LIGHT
from perceptron_gui.ui.app import main_window
from perceptron_gui.ui.files.export_dialogs import ExportSizeDialog
from tests.ui.driver import LEFT


def get_screen_color(app, *point):
    color = app.canvas.grab().toImage().pixelColor(app.map_point(*point))
    return color.redF(), color.greenF(), color.blueF()


def scroll_wheel(app, *point):
    position = QPointF(app.map_point(*point))
    state = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(position, position, QPoint(), QPoint(0, 240), *state, False)
    QApplication.sendEvent(app.canvas, event)
    app.wait_until_idle()


def export_image(app, answers, path, action="export_png", **sizes):
    answers.file = path
    app.click_button(action)
    dialog = app.window.findChild(ExportSizeDialog)
    for name, value in sizes.items():
        dialog.editors[name].setValue(value)
    dialog.accept()
    app.wait_until_idle()


def test_boundary_pixels_match_the_weights(launch):
    app = launch("lihang")
    ink = pytest.approx(to_rgb(LIGHT.ink), abs=0.2)
    assert get_screen_color(app, 0.5, 2.5) != ink
    limits = app.canvas.view.axes.get_xlim()
    app.click_button("run_to_end")
    assert get_screen_color(app, 0.5, 2.5) == ink
    assert app.canvas.view.axes.get_xlim() == limits


@pytest.mark.parametrize("arguments", [["separable"], ["moons", "--algorithm", "kernel"], ["iris"]])
@pytest.mark.parametrize("view_change", ["resize", "zoom", "pan", "scale"])
def test_blitted_frame_equals_a_full_redraw(launch, arguments, view_change):
    app = launch(*arguments)
    app.click_button("step")
    before = app.canvas.view.viewport.units_per_pixel, app.canvas.view.viewport.visible_box
    if view_change == "resize":
        app.window.resize(1400, 800)
    elif view_change == "zoom":
        scroll_wheel(app, 0.2, 0.2)
    elif view_change == "pan":
        box = app.canvas.view.viewport.visible_box
        app.drag_on_plot(box.low + box.size / 30, box.center)  # from an empty corner
    else:
        app.canvas.devicePixelRatioF = lambda: 1.5
        app.canvas._update_pixel_ratio()
    app.wait_until_idle()
    app.click_button("step")
    assert not np.array_equal(
        np.vstack(before),
        np.vstack([app.canvas.view.viewport.units_per_pixel, app.canvas.view.viewport.visible_box]),
    )
    blitted = app.get_pixels()
    app.canvas.draw()
    assert (blitted == app.get_pixels()).all()


def test_trackpad_zooms_by_angle_and_not_by_pixels(launch):
    app = launch("lihang")
    viewport, position = app.canvas.view.viewport, QPointF(app.map_point(2, 2))
    width = viewport.visible_box.size[0]
    state = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.ScrollUpdate
    for _ in range(20):  # a 60-pixel swipe, at two angle units a pixel
        event = QWheelEvent(position, position, QPoint(0, 3), QPoint(0, 6), *state, False)
        QApplication.sendEvent(app.canvas, event)
    assert width / viewport.visible_box.size[0] == pytest.approx(1.2)


def get_tooltip(app, *point):
    app.qtbot.mouseMove(app.canvas, app.map_point(*point))
    app.wait_until(QToolTip.isVisible)
    return QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText().splitlines()


def test_tooltip_lists_the_predictor_score_before_the_running_score(launch):
    app = launch("lihang", "--algorithm", "pocket")
    app.find_widget("timeline").setValue(4)
    app.wait_until_idle()  # the pocket holds the zero start, and the running weights are (0, 0), −2
    app.wait_until(lambda: "Sample 2" in get_tooltip(app, 4, 3))
    assert get_tooltip(app, 4, 3)[3:] == ["predicted 1", "score 0 (pocket)", "score −2 (running)"]


def test_hover_and_click_reach_a_coincident_sample(launch, tmp_path):
    (tmp_path / "a.csv").write_text("a,b,class\n3,3,1\n1,1,0\n3,3,0\n")
    app = launch(tmp_path / "a.csv")
    app.click_button("step")
    app.wait_until(lambda: "Sample 1" in get_tooltip(app, 3, 3))
    assert get_tooltip(app, 3, 3)[-2:] == ["At the same position:", "  Sample 3 · class 0"]
    app.click_plot(3, 3)
    assert (app.snapshot.update, app.snapshot.updated_index) == (2, 2)


def test_moving_a_sample_blits_without_artifacts(launch):
    app, full_draws = launch("lihang"), []
    app.trigger_actions("run_to_end")
    app.drag_on_plot((4, 3), (4, 2))
    app.canvas.mpl_connect("draw_event", full_draws.append)
    app.drag_on_plot((4, 2), (3, 2))
    assert app.snapshot.problem.train.x[1] == pytest.approx([3, 2], abs=0.05)
    assert not full_draws
    blitted = app.get_pixels()
    app.canvas.draw()
    assert (blitted == app.get_pixels()).all()


def test_tooltip_shows_sample_class_score_and_distance(launch, tmp_path):
    (tmp_path / "a.csv").write_text("a,b,class\n3,3,<b>x</b>\n4,3,<b>x</b>\n1,1,0\n")
    app = launch(tmp_path / "a.csv")
    app.click_button("run_to_end")
    app.qtbot.mouseMove(app.canvas, app.map_point(4, 3))
    app.wait_until(QToolTip.text)
    for part in ("Sample 2", "class &lt;b&gt;x&lt;/b&gt;", "score 4", "distance 2.828"):
        assert part in QToolTip.text()
    app.trigger_actions("reset", "step")
    assert "of class <b>x</b>" in app.calculation


def test_tooltip_shows_the_image_of_a_digit(launch):
    app = launch("digits", "--positive", "0")
    app.qtbot.mouseMove(app.canvas, app.map_point(*app.canvas.view.sample_layer.train.points[5]))
    app.wait_until(lambda: "<img" in QToolTip.text())


def test_export_draws_the_current_update(launch, answers, tmp_path):
    app = launch("lihang")

    def count_dark_pixels(update):
        app.find_widget("timeline").setValue(update)
        app.wait_until_idle()
        before = app.get_pixels()
        export_image(app, answers, tmp_path / "plot", width=5, height=4, dpi=150)
        assert (app.get_pixels() == before).all()
        with Image.open(tmp_path / "plot.png") as image:
            assert (image.size, round(image.info["dpi"][0])) == ((750, 600), 150)
            return (np.array(image)[250:420, 150:, :3] < 50).all(axis=2).sum()

    answers.button = answers.button.Yes
    assert count_dark_pixels(4) == 0
    assert count_dark_pixels(7) > 500


def test_failed_export_shows_the_error(launch, answers, tmp_path):
    app = launch("lihang")
    export_image(app, answers, tmp_path / "missing" / "plot.png")
    assert "Cannot write" in app.message


@pytest.mark.parametrize(
    "arguments", [["lihang", "--algorithm", "dual"], ["iris", "--algorithm", "mlp"]]
)
def test_every_view_exports(launch, answers, tmp_path, arguments):
    app = launch(*arguments, "--max-epochs", 8)
    app.click_button("run_to_end")
    names = [
        name
        for name, panel in app.window.side.panels.items()
        if panel.is_applicable(app.snapshot) and name != "predict"
    ]
    for name in names:
        app.open_tab(name)
        export_image(app, answers, tmp_path / f"{name}.png", "export_view", dpi=60)
        with Image.open(tmp_path / f"{name}.png") as image:
            assert (np.array(image)[90:, :, :3] < 200).any(axis=2).sum() > 100, name
    assert len(names) >= 4


def test_projection_feature_pair_and_classifier_are_selectable(launch):
    app = launch("iris", "--positive", "setosa")
    assert app.find_widget("projection").currentData() == "score"
    app.select_item("projection", "slice")
    app.select_item("across", 1)
    assert app.canvas.view.projection.pair == (1, 0)
    app.select_item("positive", None)
    app.select_item("follow", "virginica")
    assert (app.snapshot.problem.is_multiclass, app.snapshot.problem.binary_class_names[1]) == (
        True,
        "virginica",
    )
    assert app.window.width() == 1280


def test_theme_follows_the_system_color_scheme(launch, monkeypatch):
    app = launch("lihang")
    panel = app.open_tab("neuron")
    monkeypatch.setattr(main_window, "get_system_theme", lambda: DARK)
    QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    app.wait_until_idle()
    assert get_screen_color(app, 2.5, 0.5) == pytest.approx(to_rgb(DARK.paper), abs=0.01)
    assert panel.canvas.view.theme is DARK


def test_enlarged_view_follows_and_controls_the_playhead(launch):
    app = launch("lihang")
    app.open_tab("curves")
    app.click_button("enlarge")
    app.click_button("step")
    enlarged = app.window.second.panel
    assert enlarged.canvas.view.cursor.get_xdata()[0] == 1
    app.qtbot.mouseClick(enlarged.canvas, LEFT, pos=app.map_point(5, 1, canvas=enlarged.canvas))
    app.wait_until_idle()
    assert app.snapshot.update == 5


def test_layers_menu_hides_the_model_and_restores_one_part(launch):
    app = launch("intro")
    for name, has_vector in (("samples_only", False), ("show_vector", True)):
        app.window.findChild(QAction, name).trigger()
        app.wait_until_idle()
        assert (app.canvas.view.weight_tip is not None) == has_vector
        assert not len(app.canvas.view.boundary_handles)
    assert not app.window.findChild(QAction, "samples_only").isChecked()
