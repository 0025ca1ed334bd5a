"""The datasets bundled with scikit-learn, which is imported lazily because it is slow."""

from dataclasses import replace

import numpy as np

from perceptron_gui.data.classes import sort_naturally
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.settings import DataSettings
from perceptron_gui.i18n import N_

CLASSES = {
    "iris": (N_("setosa"), N_("versicolor"), N_("virginica")),
    "breast-cancer": (N_("benign"), N_("malignant")),
}
"""The class names that are translated for display."""


def _load_from_sklearn(name: str, loader: str, label: str) -> Dataset:
    from sklearn import datasets

    bunch = getattr(datasets, loader)()
    names = [str(target) for target in bunch.target_names]
    classes = sort_naturally(names)
    labels = np.array([classes.index(target) for target in names])[bunch.target]
    x = np.ascontiguousarray(bunch.data, dtype=np.float64)
    return Dataset(name, x, labels, classes, tuple(map(str, bunch.feature_names)), label)


def load_iris(settings: DataSettings) -> Dataset:
    return _load_from_sklearn(settings.data, "load_iris", "species")


def load_digits(settings: DataSettings) -> Dataset:
    return replace(_load_from_sklearn(settings.data, "load_digits", "digit"), image_shape=(8, 8))


def load_breast_cancer(settings: DataSettings) -> Dataset:
    return _load_from_sklearn(settings.data, "load_breast_cancer", "diagnosis")
