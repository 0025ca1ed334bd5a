import numpy as np
import pytest
from sklearn.linear_model import SGDClassifier

from perceptron_gui.analysis.suggestions import find_suggestions
from perceptron_gui.errors import InputError
from perceptron_gui.experiment.experiment import Experiment
from perceptron_gui.experiment.runs import train_run
from perceptron_gui.experiment.settings import Settings
from perceptron_gui.presenters.advice import needs_separability
from perceptron_gui.presenters.explanation.sections import explain_update
from perceptron_gui.presenters.export_tables import build_updates_table
from perceptron_gui.presenters.hints import get_hint
from perceptron_gui.presenters.separability import explain_theorem_limit
from perceptron_gui.presenters.status import explain_stop
from tests.helpers import get_final_classifier, train_on


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("lihang", {}),
        ("noisy", {"samples": 300, "dimensions": 60, "rate": 0.001, "no_bias": True}),
        ("breast-cancer", {"standardize": True, "rate": 0.002, "max_epochs": 7}),
        ("iris", {"standardize": True}),
    ],
)
def test_weights_equal_those_of_sgd_with_squared_error(data, options):
    run = train_on(data, algorithm="adaline", **options)
    settings, samples = run.settings, run.problem.train
    peer = SGDClassifier("squared_error", penalty=None, shuffle=False, tol=None)
    peer.set_params(learning_rate="constant", eta0=settings.rate, max_iter=settings.max_epochs)
    peer.set_params(fit_intercept=not settings.no_bias)
    peer.fit(samples.x, run.problem.get_targets(samples))
    weights = [member.model.weights for member in run.get_final_snapshot().class_snapshots]
    assert weights == pytest.approx(np.column_stack([peer.coef_, peer.intercept_]), abs=1e-10)


@pytest.mark.parametrize("options", [{}, {"start": (1.0, -1.0), "no_bias": True}])
def test_run_ends_at_its_limit_even_without_errors(options):
    run = train_on([[1, 0, 1], [0, 1, -1]], algorithm="adaline", **options)
    assert get_final_classifier(run).train_accuracy == 1
    assert explain_stop(run, run.outcome) == "Reached max epochs after 100 updates in 50 epochs."
    assert not needs_separability(run, run.outcome)
    assert "does not bound" in explain_theorem_limit(run.settings)
    assert get_hint("rate", run.settings) == ""


def test_second_update_is_explained_and_tabulated_as_by_hand():
    run = train_on("lihang", algorithm="adaline")
    sections = explain_update(run.get_snapshot(2))
    assert [str(equation) for equation in sections[2].equations] == [
        "(y₂ − s₂) = (1 − 0.22) = 0.78",
        "w ← w + η(y₂ − s₂)x₂ = (0.03, 0.03) + 0.01 × 0.78 × (4, 3) = (0.0612, 0.0534)",
        "b ← b + η(y₂ − s₂) = 0.01 + 0.0078 = 0.0178",
    ]
    table = build_updates_table(run, by_visit=False)
    assert table.headers[3:] == ["s", "y", "(y − s)", "w₁", "w₂", "b"]
    assert list(table.rows)[2][3:] == pytest.approx([0.22, 1, 0.78, 0.0612, 0.0534, 0.0178])


def test_large_rate_diverges_with_finite_weights():
    run = train_on("iris", algorithm="adaline", positive="setosa", rate=1.0)
    assert run.outcome.stop == "diverged"
    assert np.isfinite(get_final_classifier(run).weights).all()


@pytest.mark.parametrize("order", ["restart", "random-mistake"])
def test_orders_that_need_mistakes_are_rejected(order):
    with pytest.raises(InputError, match="only on misclassified samples"):
        Settings(algorithm="adaline", order=order).check_applicability()


@pytest.mark.parametrize(("data", "rate"), [("lihang", 0.2), ("breast-cancer", 0.01)])
def test_growing_loss_is_reported_as_divergence(data, rate):
    run = train_on(data, algorithm="adaline", rate=rate)
    assert "training diverges" in explain_stop(run, run.outcome)


def suggest_for(data, **options):
    experiment, problem = Experiment(Settings(data, algorithm="adaline", **options)).prepare()
    return find_suggestions(experiment, train_run(problem, experiment.settings))


def test_nothing_is_suggested_at_full_accuracy():
    assert suggest_for("separable", gap=0.3) == []


def test_standardizing_is_suggested_after_divergence():
    assert "try_standardize" in [suggestion.name for suggestion in suggest_for("breast-cancer")]


def test_change_of_algorithm_keeps_a_chosen_epoch_limit():
    chosen, default = Settings(algorithm="adaline", max_epochs=2), Settings(algorithm="adaline")
    limits = [
        settings.with_changes(algorithm="kernel").max_epochs for settings in (chosen, default)
    ]
    assert limits == [2, 1000]
