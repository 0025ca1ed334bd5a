from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from perceptron_gui.figures.layers.highlight import HighlightLayer
from perceptron_gui.presenters.explanation.phases import Phase
from perceptron_gui.ui.widgets.typesetting import _typeset_latex, typeset_formula


def get_equation(app):
    return app.find_widget("equation").accessibleDescription()


def get_lit_line(app):
    blocks = app.find_widget("calculation").view.page.blocks
    return next((placed.block.content for placed in blocks if placed.block.is_lit), None)


def test_first_screen_has_a_wrong_boundary_an_invitation_and_no_changed_setting(launch):
    app = launch()
    assert (get_equation(app), app.snapshot.mistake_count) == ("x⁽¹⁾ − 3x⁽²⁾ + 1 = 0", 7)
    assert "Separate them yourself" in app.calculation
    assert not app.find_widget("changed_settings").isVisible()
    app.click_button("run_to_end")
    assert (app.snapshot.update, get_equation(app)) == (5, "3x⁽¹⁾ + 3x⁽²⁾ − 2 = 0")
    assert get_lit_line(app).startswith("repeat until")


def test_old_weights_stay_on_screen_until_the_last_phase(launch):
    app, states = launch(), []
    for _phase in Phase:
        app.click_button("step_phase")
        revealed = [text in app.calculation for text in ("x₁ = (2, 2)", "< 0", "(3, −1)", "to 6")]
        states.append((app.find_widget("timeline").value(), app.weights, sum(revealed)))
        assert app.canvas.view.scene.phase is _phase
        assert get_lit_line(app).startswith(["for", "if", "w ←", "w ←"][_phase])
    old, new = [1, -3, 1], [3, -1, 2]
    assert states == [(0, old, 1), (0, old, 2), (0, old, 3), (1, new, 4)]
    assert get_equation(app) == "3x⁽¹⁾ − x⁽²⁾ + 2 = 0"


@pytest.mark.parametrize(
    ("actions", "update", "phase"),
    [
        (["step_phase", "step_phase", "step"], 1, Phase.TURN),
        (["step", "step_phase", "back"], 1, Phase.TURN),
        (["step", "step", "back_phase"], 1, Phase.ADD),
        (["step_phase", "back_phase", "back_phase"], 0, None),
        (["step_phase", "reset"], 0, None),
        (["run_to_end", "step_phase"], 5, Phase.TURN),
    ],
)
def test_phases_combine_with_the_transport(launch, actions, update, phase):
    app = launch()
    app.trigger_actions(*actions)
    assert (app.snapshot.update, app.canvas.view.scene.phase) == (update, phase)


def test_phases_requested_before_the_run_starts_are_all_counted(launch):
    app = launch(waits=False)
    for _count in range(6):
        app.find_action("step_phase").trigger()
    app.wait_until_idle()
    assert (app.snapshot.update, app.canvas.view.scene.phase) == (1, Phase.TEST)


def test_iteration_without_an_update_has_two_phases_and_a_batch_has_one(launch):
    app = launch("lihang")
    app.window.scene_model.set_options(by_visit=True)
    app.trigger_actions("step", "step_phase", "step_phase")
    assert (app.snapshot.skipped_index, app.canvas.view.scene.phase) == (1, Phase.TEST)
    app.select_item("algorithm", "mlp")
    app.trigger_actions("step_phase")
    assert app.snapshot.update == 1


@pytest.mark.parametrize(("speed", "expected"), [(1, {*Phase}), (2, {Phase.TURN})])
def test_only_slow_play_shows_the_phases(launch, speed, expected):
    app, phases = launch(), set()
    app.window.scene_model.changed.connect(lambda: phases.add(app.canvas.view.scene.phase))
    app.playhead.speed = speed
    app.find_action("play").trigger()
    app.wait_until(lambda: app.snapshot.update >= 2)
    assert phases - {None} == expected


def test_speed_follows_the_data_until_it_is_chosen(launch):
    app = launch()
    assert app.playhead.speed == 0.125
    app.select_item("data", "lihang")
    assert (app.playhead.speed, app.weights) == (2, [0, 0, 0])
    app.trigger_actions("faster")
    app.select_item("data", "intro")
    assert (app.playhead.speed, app.weights) == (3, [1, -3, 1])


def test_hovered_symbol_is_highlighted_on_the_plot(launch, qtbot):
    app = launch()
    equation = app.find_widget("equation")
    symbols = dict(equation.list_symbols())
    assert list(symbols) == ["w", "x", "b"]  # neither ŷ nor the feature x⁽¹⁾
    qtbot.mouseMove(equation, symbols["w"].center().toPoint())
    app.wait_until(lambda: app.canvas.view.scene.highlight == "w")
    qtbot.mouseMove(equation, equation.rect().bottomRight())
    app.wait_until(lambda: not app.canvas.view.scene.highlight)


def test_equation_and_calculation_copy_as_latex(launch):
    app = launch()
    app.trigger_actions("step", "copy_equation")
    assert QApplication.clipboard().text() == "3x^{(1)} - x^{(2)} + 2 = 0"
    app.trigger_actions("copy_calculation")
    assert r"b & \leftarrow & b + \eta y_{1} = 1 + 1 = 2" in QApplication.clipboard().text()


def test_link_after_separating_by_hand_plays_from_the_default_weights(launch):
    app = launch("intro", "--start", "1,1,-0.5")
    assert "The classes are separated" in app.calculation
    app.find_widget("calculation").view.link_clicked.emit()
    app.wait_until(lambda: app.playhead.upcoming)
    assert app.weights == [1, -3, 1]


def test_circles_and_w_follow_the_turning_boundary(launch):
    app = launch()
    app.trigger_actions("step")
    plot = app.canvas.view
    start = {"previous_snapshot": app.snapshot.previous, "transition_progress": 0.01}
    plot.show(replace(plot.scene, **start))
    assert plot.weight_tip == pytest.approx([1.02, -2.98])
    assert len(plot.find_layer(HighlightLayer).misclassified.get_xydata()) == 7


def test_link_unfolds_the_gradient(launch, qtbot):
    app = launch()
    app.trigger_actions("step")
    view = app.find_widget("calculation").view
    link = next(placed for placed in view.page.blocks if placed.block.is_link)
    position = (link.box.center() + QPointF(0, 8)).toPoint()
    qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=position)
    assert "∂L₁/∂w = −y₁x₁ = (−2, −2)" in app.calculation


def test_digits_put_into_a_template_match_direct_typesetting(qapp):
    filled = typeset_formula("(−1.25, 30) + 7x⁽¹²⁾")
    direct = _typeset_latex("(-1.25, 30) + 7x^{(12)}")
    assert [glyph.index for glyph in filled.glyphs] == [glyph.index for glyph in direct.glyphs]
    assert filled.width == pytest.approx(direct.width, rel=0.03)


def test_one_group_of_options_is_open_at_a_time(launch):
    app = launch("separable")
    for fold, option in (("data_options", "samples"), ("rule_options", "order")):
        app.find_widget(fold).click()
        app.wait_until_idle()
        assert app.find_widget(option).isVisible()
        assert not app.find_widget("seed").visibleRegion().isEmpty()
    assert not app.find_widget("samples").isVisible()


def test_split_view_captions_the_phase_in_the_status_line(launch):
    app = launch()
    app.trigger_actions("split_view", "step_phase", "step_phase", "step_phase")
    assert app.find_widget("ending").text() == "Add x₁: w turns toward the sample"
    app.trigger_actions("split_view")
    assert app.find_widget("ending").text() == ""


def test_convergence_chart_is_drawn_only_under_the_assumptions_of_the_theorem(launch):
    app = launch()
    panel = app.open_tab("convergence")
    assert panel.get_view_class(app.window.scene_model.scene) is None
    app.select_item("algorithm", "dual")
    assert panel.get_view_class(app.window.scene_model.scene) is not None
