"""Type aliases for NumPy arrays, and the limit on their values."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

MAX_VALUE = 1e100
"""Scores are sums of products of two values, and must stay finite."""
