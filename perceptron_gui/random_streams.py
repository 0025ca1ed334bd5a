"""Independent random streams from one seed, so that drawing from one never affects another."""

from enum import IntEnum

import numpy as np


class RandomStream(IntEnum):
    DATA = 0
    TEST_DATA = 1
    LABEL_NOISE = 2
    INITIAL_WEIGHTS = 3

    def create_generator(self, seed: int) -> np.random.Generator:
        return np.random.default_rng([seed, self.value])
