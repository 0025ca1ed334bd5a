from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui.data.dataset import Column, Dataset
from perceptron_gui.data.selection import select_subset
from perceptron_gui.data.settings import DataSettings
from perceptron_gui.errors import InputError

PLAIN = Dataset(
    "plain",
    np.arange(12.0).reshape(3, 4),
    np.array([2, 0, 1]),
    ("a", "b", "c"),
    ("x₁", "Age", "1-2", "d"),
    target=np.ones(5),
    image_shape=(2, 2),
)


@pytest.mark.parametrize(
    ("requested", "kept"),
    [("4,1", [3, 0]), ("2-4", [1, 2, 3]), ("age,x1", [1, 0]), ("1-2", [2]), ("2,Age", [1])],
)
def test_features_are_unique_and_in_requested_order(requested, kept):
    settings = DataSettings(features=tuple(requested.split(",")))
    chosen = select_subset(replace(PLAIN, test=PLAIN), settings)
    assert chosen.x.tolist() == chosen.test.x.tolist() == PLAIN.x[:, kept].tolist()
    assert chosen.x.flags.c_contiguous
    assert (chosen.target, chosen.image_shape) == (None, None)
    assert select_subset(chosen, settings) is chosen


def test_one_hot_features_are_selected_by_source_column():
    color = Column(5, "colour")
    dataset = replace(PLAIN, columns=(Column(2, "u"), color, color, Column(7, "v")))
    assert select_subset(dataset, DataSettings(features=("7", "colour"))).x[0].tolist() == [3, 1, 2]


def test_classes_keep_their_order_and_their_rows():
    chosen = select_subset(replace(PLAIN, test=PLAIN), DataSettings(classes=("C", "a")))
    assert chosen.classes == chosen.test.classes == ("a", "c")
    assert chosen.labels.tolist() == [1, 0]
    assert chosen.x[:, 0].tolist() == [0, 4]
    assert chosen.target is PLAIN.target


def test_selecting_everything_is_the_identity():
    assert select_subset(PLAIN, DataSettings(features=("1-4",), classes=("c", "b", "a"))) is PLAIN


@pytest.mark.parametrize("name", ["0", "5", "2-9", "height"])
def test_unknown_column_error_lists_the_columns(name):
    with pytest.raises(InputError, match=rf"“{name}”.*2 \(Age\)") as error:
        select_subset(PLAIN, DataSettings(features=(name,)))
    assert error.value.options == ("features",)
