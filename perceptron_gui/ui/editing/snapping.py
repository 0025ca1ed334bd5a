"""Round numbers for dragged values, so that the equations stay readable."""

import math

import numpy as np

from perceptron_gui.arrays import Floats

FINE_STEP_COUNT = 100
COARSE_STEP_COUNT = 6
MAX_INSPECTED_SAMPLES = 200


def is_mostly_integer(x: Floats) -> bool:
    """A majority suffices, so that one sample between the grid lines does not end the snapping."""
    x = x[:MAX_INSPECTED_SAMPLES]
    return bool(np.mean(x == x.round()) > 0.5)


def choose_step(span: float, prefers_integers: bool) -> float:
    """Return the step of a value whose visible range has the length `span`.

    >>> choose_step(12, True), choose_step(4, True), choose_step(12, False), choose_step(900, True)
    (1.0, 0.5, 0.1, 5.0)
    """
    fine = max(_list_round_numbers(span / FINE_STEP_COUNT)[0])
    coarse = max(_list_round_numbers(span / COARSE_STEP_COUNT)[0])
    return max(fine, min(coarse, 1.0)) if prefers_integers else fine


def choose_limit(value: float) -> float:
    """Return the smallest of 1, 2, 5 × 10ⁿ that exceeds `value`.

    >>> choose_limit(4), choose_limit(5), choose_limit(0.011)
    (5.0, 10.0, 0.02)
    """
    return min(_list_round_numbers(value)[1])


def snap_value(value: float, step: float) -> float:
    """Return the multiple of `step` nearest to `value`.

    >>> snap_value(0.31, 0.1), snap_value(-0.2, 1)
    (0.3, 0.0)
    """
    return float(f"{np.round(value / step) * step:.15g}") + 0.0


def snap_within(value: float, step: float, low: float, high: float) -> float:
    """Return the multiple of `step` nearest to `value` between `low` and `high`.

    >>> snap_within(4.8, 1, -4.9, 4.9)
    4.0
    """
    return snap_value(np.clip(value, np.ceil(low / step) * step, high // step * step), step)


def _list_round_numbers(value: float) -> tuple[list[float], list[float]]:
    """Return the nearby numbers 1, 2, 5 × 10ⁿ: those up to `value`, and those above it."""
    value = min(max(value, 1e-300), 1e300)
    exponent = math.floor(math.log10(value))
    numbers = [float(f"{digit}e{exponent + shift}") for shift in (-1, 0, 1) for digit in (1, 2, 5)]
    return [n for n in numbers if n <= value], [n for n in numbers if n > value]
