"""Restrict a dataset to the features and classes that the settings select."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_gui.data.classes import find_class
from perceptron_gui.data.columns import find_columns
from perceptron_gui.data.dataset import Column, Dataset
from perceptron_gui.data.settings import DataSettings


def select_subset(dataset: Dataset, settings: DataSettings) -> Dataset:
    """Apply `settings.features` and `classes`. Return `dataset` itself if nothing changes."""
    if settings.features:
        columns = find_columns(dataset.sources, settings.features, "features")
        dataset = _select_columns(dataset, columns)
    if dataset.test and dataset.test.sources != dataset.sources:
        dataset = _select_columns(dataset, tuple(dict.fromkeys(dataset.sources)))
    if settings.classes:
        kept = sorted({find_class(dataset.classes, name, "classes") for name in settings.classes})
        if len(kept) < len(dataset.classes):
            dataset = _select_classes(dataset, kept)
    return dataset


def _select_columns(dataset: Dataset, columns: Sequence[Column]) -> Dataset:
    """Keep `columns`. The test set is matched separately, as it may have only some columns."""
    sources, test = dataset.sources, dataset.test and _select_columns(dataset.test, columns)
    positions = {column: index for index, column in enumerate(columns)}
    requested = (index for index, source in enumerate(sources) if source in positions)
    kept = sorted(requested, key=lambda index: positions[sources[index]])
    if kept == list(range(len(sources))):
        return dataset if test is dataset.test else replace(dataset, test=test)
    return replace(
        dataset,
        x=dataset.x.take(kept, axis=1),
        features=tuple(dataset.features[index] for index in kept),
        columns=tuple(sources[index] for index in kept),
        test=test,
        target=None,
        image_shape=None,
    )


def _select_classes(dataset: Dataset, kept: Sequence[int]) -> Dataset:
    rows = np.isin(dataset.labels, kept)
    return replace(
        dataset,
        x=dataset.x[rows],
        labels=np.searchsorted(kept, dataset.labels[rows]).astype(np.int64),
        classes=tuple(dataset.classes[index] for index in kept),
        test=dataset.test and _select_classes(dataset.test, kept),
    )
