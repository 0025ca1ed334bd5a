import numpy as np
import pytest
from sklearn.datasets import make_classification

from perceptron_gui.data.built_in import BUILT_IN
from perceptron_gui.data.settings import DataSettings
from perceptron_gui.errors import InputError
from perceptron_gui.experiment.loading import load_dataset
from tests.helpers import train_on

GENERATED = [name for name, built_in in BUILT_IN.items() if built_in.defaults]


def load_built_in(name, **options):
    return load_dataset(DataSettings(name, **options))


@pytest.mark.parametrize(
    ("name", "shape", "classes"),
    [
        ("separable", (60, 2), ("-1", "1")),
        ("not", (2, 1), ("0", "1")),
        ("blobs", (1000, 2), ("0", "1")),
        ("iris", (150, 4), ("setosa", "versicolor", "virginica")),
        ("digits", (1797, 64), tuple("0123456789")),
        ("breast-cancer", (569, 30), ("benign", "malignant")),
    ],
)
def test_shapes_and_classes(name, shape, classes):
    assert (load_built_in(name).x.shape, load_built_in(name).classes) == (shape, classes)


def test_class_names_match_their_samples():
    assert load_built_in("breast-cancer").count_classes() == {"benign": 357, "malignant": 212}


@pytest.mark.parametrize("name", GENERATED)
def test_generated_data_depends_only_on_the_data_seed(name):
    assert (load_built_in(name, seed=1).x == load_built_in(name, seed=2, data_seed=1).x).all()
    assert (load_built_in(name, seed=1).x != load_built_in(name, seed=2).x).any()


@pytest.mark.parametrize("name", GENERATED)
def test_noise_flips_its_fraction_and_test_samples_are_new(name):
    clean, flipped = load_built_in(name, samples=200), load_built_in(name, samples=200, noise=0.1)
    assert (clean.x == flipped.x).all()
    assert (clean.labels != flipped.labels).sum() == 20
    both = load_built_in(name, samples=200, test_samples=30)
    assert len(np.unique(np.vstack([both.x, both.test.x]), axis=0)) == 230


@pytest.mark.parametrize("dimensions", [1, 2, 7])
@pytest.mark.parametrize("seed", range(15))
def test_target_separates_both_classes(dimensions, seed):
    data = load_built_in(
        "separable", samples=3, dimensions=dimensions, gap=0.2, seed=seed, test_samples=9
    )
    assert set(data.labels) == {0, 1}
    for part in (data, data.test):
        assert ((part.x @ data.target[:-1] + data.target[-1]) * (2 * part.labels - 1) > 0.2).all()


def test_noisy_matches_make_classification():
    x, y = make_classification(
        1000, 2, n_redundant=0, n_clusters_per_class=1, flip_y=0.1, random_state=42
    )
    assert (load_built_in("noisy", seed=42).x == x).all()
    assert (load_built_in("noisy", seed=42).labels == y).all()


def test_blobs_follow_their_options():
    data = load_built_in("blobs", center=3, spread=0.5, samples=4000)
    assert data.x[data.labels == 0].mean(axis=0) == pytest.approx([-3, -3], abs=0.05)
    assert data.x[data.labels == 1].std(axis=0) == pytest.approx([0.5, 0.5], abs=0.05)


def test_semicircles_overlap_only_with_a_negative_gap():
    assert train_on("semicircles").outcome.stop == "converged"
    assert train_on("semicircles", gap=-5, max_epochs=50).outcome.stop == "budget"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"gap": 5}, "too large to generate both classes"),
        ({"gap": -1}, "must not be negative.*got -1"),
        ({"samples": 5_000_000, "dimensions": 5000}, "the limit is"),
    ],
)
def test_impossible_generator_options_raise(options, cause):
    with pytest.raises(InputError, match=cause):
        load_built_in("separable", **options)
