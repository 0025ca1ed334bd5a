import numpy as np
import pytest

from perceptron_gui.algorithms import mlp
from perceptron_gui.training import checkpoints
from tests.helpers import get_final_classifier, train_on


@pytest.mark.parametrize("activation", ["logistic", "tanh", "relu"])
@pytest.mark.parametrize("outputs", [1, 4])
def test_gradients_match_finite_differences(activation, outputs):
    random, sizes = np.random.default_rng(0), (3, 5, 4, outputs)
    flat = mlp.initialize_glorot(sizes, activation, random)
    x, targets = random.normal(size=(7, 3)), random.integers(max(outputs, 2), size=7)

    def compute_loss(parameters):
        scores = mlp.compute_outputs(mlp.split_layers(parameters, sizes), x, activation)[-1]
        return mlp.compute_cross_entropy(scores, targets)

    layers, gradient = mlp.split_layers(flat, sizes), np.empty_like(flat)
    activations = mlp.compute_outputs(layers, x, activation)
    mlp.backpropagate(layers, activations, targets, activation, mlp.split_layers(gradient, sizes))
    numeric = [
        (compute_loss(flat + step) - compute_loss(flat - step)) / 2e-6
        for step in 1e-6 * np.eye(len(flat))
    ]
    assert gradient == pytest.approx(numeric, abs=1e-7)


def test_huge_scores_give_a_finite_loss():
    assert mlp.compute_cross_entropy(np.array([[1e4, -1e4]]), np.array([1])) == 2e4


def test_first_adam_step_equals_rate_and_sgd_decreases_loss():
    adam = train_on("xor", algorithm="mlp", activation="tanh", max_updates=1)
    step = adam.get_snapshot(1).model.model.parameters - adam.get_snapshot(0).model.model.parameters
    assert np.median(np.abs(step)) == pytest.approx(0.01, rel=1e-2)
    sgd = train_on("xor", algorithm="mlp", optimizer="sgd", rate=0.05, max_updates=20)
    assert (np.diff([snapshot.loss for snapshot in sgd.iter_snapshots()]) < 0).all()


def test_default_network_fits_xor():
    assert (
        sum(
            get_final_classifier(train_on("xor", algorithm="mlp", seed=s)).train_accuracy == 1
            for s in range(20)
        )
        >= 19
    )


def test_tutorial_settings_reach_expected_accuracy_range():
    options = {"hidden": (30, 30, 30), "activation": "logistic", "rate": 0.001, "batch_size": 200}
    options |= {"algorithm": "mlp", "max_epochs": 100, "standardize": True, "test_size": 0.2}
    scores = [
        get_final_classifier(train_on("digits", seed=seed, **options)).test_accuracy
        for seed in range(7)
    ]
    assert 0.74 <= np.median(scores) <= 0.92


def test_epoch_batches_partition_the_samples():
    run = train_on("noisy", algorithm="mlp", samples=70, max_epochs=3)
    assert run.count_updates_per_epoch().tolist() == [3, 3, 3]
    assert sorted(np.concatenate([run.network_replay.get_batch(k) for k in (4, 5, 6)])) == list(
        range(70)
    )


def test_huge_rate_diverges_with_finite_weights():
    run = train_on("blobs", algorithm="mlp", optimizer="sgd", rate=1e12, center=1)
    assert run.outcome.stop == "diverged"
    assert np.isfinite(get_final_classifier(run).model.parameters).all()


def test_checkpoints_respect_memory_limit(monkeypatch):
    unlimited = train_on("noisy", algorithm="mlp", max_epochs=20)
    monkeypatch.setattr(checkpoints, "MAX_CHECKPOINT_BYTES", 8000)
    limited = train_on("noisy", algorithm="mlp", max_epochs=20)
    assert sum(state.nbytes for state in limited.replay.checkpoints.spaced_states[1]) <= 8000
    assert (limited.replay.get_state(333) == unlimited.replay.get_state(333)).all()
