"""Version-1 files keep their results. `results.json` holds what that version reported."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from perceptron_gui.errors import InputError
from perceptron_gui.experiment.runs import RunTrainer, train_run
from perceptron_gui.presenters.status import explain_stop
from perceptron_gui.storage.experiment_file import load_experiment, save_experiment

DIRECTORY = Path(__file__).with_name("version_1")
RESULTS = json.loads((DIRECTORY / "results.json").read_text())


def load_fixture(name):
    return load_experiment(DIRECTORY / f"{name}.perceptron")


def summarize_trace(run):
    final, outcome = run.get_final_snapshot(), RunTrainer(run).outcome
    return {
        "stop": outcome and outcome.stop,
        "updates": [class_run.update_count for class_run in run.class_runs],
        "weights": [member.predictor.weights.tolist() for member in final.class_snapshots],
        "mistakes": final.mistake_count,
        "accuracy": final.classifier.train_accuracy,
        "classes": final.classifier.predict(run.problem.train.x)[0],
    }


@pytest.mark.parametrize("name", RESULTS)
def test_version_1_result_round_trips(name, tmp_path):
    saved = load_fixture(name)
    assert summarize_trace(saved.run) == RESULTS[name]
    retrained = train_run(saved.run.problem, saved.run.settings)
    assert summarize_trace(retrained) != RESULTS[name], "the fixture must be a changed result"
    save_experiment(saved, tmp_path / "again.perceptron")
    assert summarize_trace(load_experiment(tmp_path / "again.perceptron").run) == RESULTS[name]


def test_unfinished_run_continues_under_the_current_rules():
    run = load_fixture("unfinished_averaged").run
    RunTrainer(run).train_to_end()
    assert summarize_trace(run) == summarize_trace(train_run(run.problem, run.settings))


def test_classes_stopped_by_legacy_target_resume_with_unfinished_run():
    run = load_fixture("unfinished_targets").run
    RunTrainer(run).train_to_end()
    result, saved_updates = summarize_trace(run), RESULTS["unfinished_targets"]["updates"]
    assert result["stop"] == "target-accuracy"
    assert result["accuracy"] >= run.settings.target_accuracy
    assert all(new > old for new, old in zip(result["updates"], saved_updates, strict=True))


def test_run_at_max_epochs_continues_under_the_current_rules():
    run = load_fixture("max_epochs").run
    trainer, settings = RunTrainer(run), replace(run.settings, max_epochs=120)
    trainer.resume(settings)
    trainer.train_to_end()
    assert summarize_trace(run) == summarize_trace(train_run(run.problem, settings))


def test_inexact_legacy_trace_cannot_resume_and_is_unchanged():
    run = load_fixture("unfinished_large_integers").run
    with pytest.raises(InputError, match="cannot be continued"):
        RunTrainer(run).train_to_end()
    assert summarize_trace(run) == RESULTS["unfinished_large_integers"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("class_targets", "by an earlier version"), ("averaged", "The running weights converged")],
)
def test_stop_message_describes_legacy_result(name, expected):
    run = load_fixture(name).run
    assert expected in explain_stop(run, RunTrainer(run).outcome)
