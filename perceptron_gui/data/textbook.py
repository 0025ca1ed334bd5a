"""The small tables that courses work through by hand."""

import numpy as np

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.settings import DataSettings
from perceptron_gui.formatting import make_feature_names

SIGNS = ("-1", "1")
BITS = ("0", "1")
_TWO_INPUTS = [[0, 0], [0, 1], [1, 0], [1, 1]]
_EIGHT_POINTS = [[1, 3], [2, 2], [3, 8], [2, 6], [2, 1], [4, 1], [6, 2], [7, 3]]
_INTRO = [[2, 2], [-4, 3], [-2, -2], [4, -2], [1, -2], [4, 1]]
_INTRO += [[-1, 4], [2, 0], [4, 3], [-3, 2], [-4, -4], [0, -3]]
_TABLES = {
    "intro": (_INTRO, [1, 0, 0, 1, 0, 1, 1, 1, 1, 0, 0, 0], SIGNS),
    "lihang": ([[3, 3], [4, 3], [1, 1]], [1, 1, 0], SIGNS),
    "eight-points": (_EIGHT_POINTS, [1, 1, 1, 1, 0, 0, 0, 0], SIGNS),
    "and": (_TWO_INPUTS, [0, 0, 0, 1], BITS),
    "or": (_TWO_INPUTS, [0, 1, 1, 1], BITS),
    "xor": (_TWO_INPUTS, [0, 1, 1, 0], BITS),
    "not": ([[0], [1]], [1, 0], BITS),
}


def load_table(settings: DataSettings) -> Dataset:
    """Return the table that `settings.data` names."""
    samples, labels, classes = _TABLES[settings.data]
    x = np.array(samples, dtype=np.float64)
    return Dataset(settings.data, x, np.array(labels), classes, make_feature_names(x.shape[1]))
