import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSlider

from perceptron_gui.training import linear_models
from perceptron_gui.ui.state import playhead, scorer
from perceptron_gui.ui.state.playhead import SPEEDS


def record_update_signals(app):
    """Return a list that records run `updated` signal and the thread that emitted it."""
    signals = []
    app.session.training.worker.updated.connect(
        lambda _request, first, last: signals.append((first, last, threading.get_ident())),
        Qt.ConnectionType.DirectConnection,
    )
    return signals


def test_documented_object_names_exist(launch):
    app = launch("separable")
    assert all(
        app.find_action(name)
        for name in ("step", "back", "play", "run_to_end", "reset", "export_png")
    )
    assert isinstance(app.find_widget("algorithm"), QComboBox)
    assert all(isinstance(app.find_widget(name), QSlider) for name in ("speed", "timeline"))
    assert (app.find_widget("learning_rate").value(), app.find_widget("seed").value()) == (1, 0)
    assert (SPEEDS[0], app.playhead.speed, SPEEDS[app.find_widget("speed").maximum()]) == (
        0.125,
        2,
        5000,
    )


def test_transport_controls_move_the_playhead(launch):
    app = launch("lihang")
    timeline = app.find_widget("timeline")
    assert timeline.maximum() == 7
    for _ in range(4):
        app.click_button("step")
    assert (timeline.value(), app.weights) == (4, [0, 0, -2])
    assert "Update 4 · epoch 3 · sample 3" in app.calculation
    assert "2 misclassified" in app.find_widget("standing").text()
    app.click_button("back")
    assert app.weights == [1, 1, -1]
    timeline.setValue(6)
    app.wait_until_idle()
    assert (app.weights, app.find_widget("ending").text()) == ([2, 2, -2], "")
    app.click_button("run_to_end")
    assert app.find_widget("ending").text().startswith("Converged after 7 updates")
    app.click_button("step")
    app.click_button("back")
    assert timeline.value() == 6
    app.click_button("reset")
    assert (timeline.value(), app.weights) == (0, [0, 0, 0])


def test_arrow_keys_step_and_space_plays(launch, qtbot):
    app = launch("lihang")
    with qtbot.waitActive(app.window):
        app.window.activateWindow()
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Left):
        qtbot.keyClick(app.canvas, key)
    app.wait_until_idle()
    assert app.snapshot.update == 1
    app.find_widget("speed").setValue(8)
    app.find_widget("learning_rate").setFocus()
    qtbot.keyClick(app.find_widget("learning_rate"), Qt.Key.Key_Space)
    app.wait_until_idle()
    assert (app.snapshot.update, app.find_action("play").isChecked()) == (7, False)


def test_playback_emits_one_ordered_signal_per_update(launch):
    app = launch("lihang")
    signals = record_update_signals(app)
    app.find_widget("speed").setValue(app.find_widget("speed").maximum())
    app.select_item("data", "noisy")
    assert 1000 <= len(signals) <= 1300
    app.click_button("play", waits=False)
    app.wait_until(lambda: app.snapshot.update > 2000)
    app.click_button("play")
    assert [signal[:2] for signal in signals] == [
        (update, update) for update in range(1, len(signals) + 1)
    ]
    assert app.snapshot.update + 1000 <= len(signals) <= app.snapshot.update + 1600
    assert threading.get_ident() not in {signal[2] for signal in signals}


def test_fast_forward_emits_contiguous_update_ranges(launch):
    app = launch("noisy")
    update_count, signals = app.session.training.update_count, record_update_signals(app)
    app.click_button("run_to_end")
    assert [first for first, *_ in signals] == [
        update_count + 1,
        *(last + 1 for _, last, _ in signals[:-1]),
    ]
    assert signals[-1][1] == app.snapshot.update > 100 * len(signals)


def test_commands_are_postponed_while_a_run_is_pending(launch):
    app = launch("lihang", waits=False)
    app.find_action("step").trigger()
    app.trigger_actions("step")
    assert app.snapshot.update == 2
    app.find_widget("learning_rate").setValue(0.1)
    app.trigger_actions("run_to_end")
    assert app.weights == [0.1, 0.1, -0.3]


def test_step_animates_the_boundary(launch, monkeypatch):
    app = launch("lihang")
    app.click_button("step")
    monkeypatch.setattr(playhead, "TRANSITION_SECONDS", 1.0)
    drawn = []
    app.window.scene_model.changed.connect(lambda: drawn.append(app.canvas.view.weights[0]))
    app.click_button("step")
    assert drawn == sorted(drawn, reverse=True)
    assert drawn[-1] == 2
    assert any(2 < w < 3 for w in drawn)


def test_continue_trains_past_max_epochs(launch, tmp_path):
    (tmp_path / "a.csv").write_text("100,-1\n101,1\n")
    app = launch(tmp_path / "a.csv")
    app.click_button("run_to_end")
    assert "Reached max epochs" in app.find_widget("ending").text()
    assert "is linearly separable" in app.find_widget("ending").text()
    app.click_button("continue")
    app.click_button("continue")
    assert (app.snapshot.update, app.weights) == (40_405, [2, -201])
    assert app.find_widget("max_epochs").value() == 100_000


def test_stopped_run_can_be_continued(launch):
    app = launch("noisy", "--samples", 20_000, "--algorithm", "pocket", "--max-epochs", 10**9)
    app.click_button("run_to_end", waits=False)
    app.wait_until(lambda: app.snapshot.update > 1500)
    app.click_button("stop")
    stopped_at = app.snapshot.update
    assert (
        app.find_widget("ending").text()
        == f"You stopped the training after {stopped_at:,} updates."
    )
    app.click_button("continue", waits=False)
    app.wait_until(lambda: app.snapshot.update > stopped_at)


@pytest.mark.parametrize("action_name", ["play", "run_to_end"])
def test_changing_data_discards_the_running_trace(launch, action_name):
    app = launch("noisy", "--max-epochs", 10**9)
    app.find_widget("speed").setValue(app.find_widget("speed").maximum())
    app.click_button(action_name, waits=False)
    app.wait_until(lambda: app.snapshot.update > 500)
    app.select_item("data", "lihang")
    assert (app.snapshot.update, app.find_widget("timeline").maximum()) == (0, 7)
    assert not app.find_action("play").isChecked()


@pytest.mark.parametrize("is_ready", [True, False])
def test_closing_during_a_run_stops_the_worker(launch, is_ready):
    app = launch("noisy", "--max-epochs", 10**9, waits=is_ready)
    app.find_action("run_to_end").trigger()
    app.qtbot.wait(30)
    assert app.window.close()
    assert app.session.training.worker_thread.isFinished()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("learning_rate", "0", "Learning rate must be"),
        ("learning_rate", "abc", "not “abc”"),
        ("learning_rate", "inf", "not “inf”"),
        ("seed", "1.5", "an integer"),
        ("gap", "50", "too large to generate both classes"),
    ],
)
def test_invalid_input_shows_an_error_and_keeps_the_run(launch, name, text, cause):
    app = launch("separable")
    app.click_button("step")
    before, shown = app.snapshot, app.find_widget(name).text()
    app.type_text(name, text)
    assert cause in app.message
    assert (app.snapshot, app.find_widget(name).text()) == (before, shown)
    app.click_button("step")
    assert app.snapshot.update == 2


def test_control_panel_hides_inapplicable_options(launch):
    app = launch("xor")
    app.find_widget("rule_options").click()
    app.select_item("algorithm", "dual")
    visibility = [
        app.find_widget(name).isVisible() for name in ("start", "kernel", "samples", "tie")
    ]
    assert visibility == [False, False, False, True]
    app.select_item("algorithm", "mlp")
    assert (app.find_widget("learning_rate").value(), app.find_widget("hidden").isVisible()) == (
        0.01,
        True,
    )
    app.type_text("hidden", "5, 4")
    assert app.snapshot.run.network_replay.layer_sizes == (2, 5, 4, 1)


def test_timeline_click_seeks(launch, qtbot):
    app = launch("and")
    qtbot.mouseClick(app.find_widget("timeline"), Qt.MouseButton.LeftButton)
    app.wait_until_idle()
    assert app.snapshot.update == 9


def test_raised_max_epochs_resets_with_other_data(launch):
    app = launch("noisy", "--max-epochs", 3)
    app.click_button("run_to_end")
    app.click_button("continue")
    app.click_button("continue")
    assert app.session.settings.max_epochs == 300
    app.select_item("data", "moons")
    assert app.session.settings.max_epochs == 3


def test_continue_raises_max_updates_reached_by_any_class(launch):
    app = launch("iris", "--max-updates", 50)
    app.click_button("run_to_end")
    app.click_button("continue")
    assert [run.update_count for run in app.snapshot.run.class_runs] == [5, 500, 500]


def test_large_data_is_scored_off_the_ui_thread_and_no_step_is_lost(launch, monkeypatch):
    monkeypatch.setattr(scorer, "MAX_FRAME_SCORING_COST", 0)
    threads, compute_scores = set(), linear_models.compute_scores

    def record_thread(weights, x, *others):
        if len(x) == 3:
            threads.add(threading.current_thread())
        return compute_scores(weights, x, *others)

    app = launch("lihang")
    monkeypatch.setattr(linear_models, "compute_scores", record_thread)
    for _step in range(4):
        app.find_action("step").trigger()
    app.wait_until_idle()
    assert (app.snapshot.update, app.weights) == (4, [0, 0, -2])
    app.click_button("back")
    assert app.canvas.view.scene.snapshot.update == 3
    app.click_button("run_to_end")
    assert (app.playhead.is_at_end, app.weights) == (True, [1, 1, -3])
    assert threads
    assert threading.main_thread() not in threads
