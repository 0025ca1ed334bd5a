"""Actions that arrive while an earlier change is still pending."""

import pytest

from perceptron_gui.data import editing
from perceptron_gui.storage.experiment_file import load_experiment


@pytest.fixture
def app(launch, answers, tmp_path):
    answers.file = tmp_path / "mine.perceptron"
    return launch("lihang")


def add_point(app):
    data = app.session.requested.selected_dataset
    app.session.edit_dataset(lambda: editing.append_samples(data, data.x[:1] + 1, 1))


def test_change_during_pending_open_does_not_keep_the_old_path(app):
    app.trigger_actions("save")
    app.find_action("noisy").trigger()
    app.find_widget("learning_rate").setValue(2)
    app.wait_until_idle()
    assert (app.snapshot.problem.dataset.name, app.session.latest.document.path) == ("noisy", None)


def test_save_captures_the_state_at_the_request(app, answers):
    add_point(app)
    app.find_action("save").trigger()
    app.find_widget("learning_rate").setValue(2)
    app.wait_until_idle()
    saved = load_experiment(answers.file).experiment
    assert (len(saved.dataset.x), saved.settings.rate) == (4, 1)
    assert not app.session.latest.has_unsaved_data


def test_closing_waits_for_a_save(app, answers):
    app.find_action("save").trigger()
    assert not app.window.close()
    app.wait_until(lambda: not app.window.isVisible())
    assert load_experiment(answers.file).run.update_count == 7


def test_undo_reverts_a_pending_change(app):
    for rate in (5, 6, 7):
        app.find_widget("learning_rate").setValue(rate)
    app.trigger_actions("undo")
    assert app.snapshot.settings.rate == 6
    app.trigger_actions("redo")
    assert app.snapshot.settings.rate == 7


def test_rejected_change_adds_no_undo_step(launch):
    app = launch("separable")
    app.type_text("gap", "50")
    assert not app.find_action("undo").isEnabled()


def test_click_is_ignored_while_other_data_is_pending(app):
    app.find_action("add").trigger()
    app.session.change_settings(features=("1",))
    app.wait_until_idle()
    app.session.change_settings(features=None)
    app.click_plot(2, 0)
    assert app.snapshot.problem.dataset.x.tolist() == [[3, 3], [4, 3], [1, 1]]
