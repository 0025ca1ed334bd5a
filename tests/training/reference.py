"""A naive perceptron in exact fractions: the oracle."""

from fractions import Fraction
from itertools import product
from math import prod


def expand_features(row, degree):
    """Return the feature map of the kernel (x·z + 1)^degree, or x if `degree` is 0."""
    x = [Fraction(cell) for cell in row]
    return [prod(factors) for factors in product([*x, 1], repeat=degree)] if degree else x


def compute_score(weights, point):
    return sum(w * x for w, x in zip(weights, point, strict=True))


def iterate_visits(
    points, signs, rate, order, tie, schedule, start, max_epochs, penalty="none", strength=0
):
    """Yield each visit's updated sample, counted from 1 (or None), and the weights after it.

    Each point ends with its bias input. It stops after a pass without a mistake.
    """
    weights = [Fraction(cell) for cell in start]
    row, correct_streak = 0, 0
    for visit in range(max_epochs * len(points)):
        s = compute_score(weights, points[row])
        predicted = {"mistake": 0, "positive": 1, "negative": -1}[tie] if s == 0 else s / abs(s)
        if predicted == signs[row]:
            yield None, weights
            correct_streak += 1
            if correct_streak == len(points):
                return
            row = (row + 1) % len(points)
            continue
        eta = Fraction(rate) / (visit // len(points) + 1 if schedule == "inverse" else 1)
        *w, b = [w + eta * signs[row] * x for w, x in zip(weights, points[row], strict=True)]
        shrink = eta * Fraction(strength)
        if penalty == "l1":
            w = [max(wj - shrink, 0) if wj > 0 else min(wj + shrink, 0) for wj in w]
        elif penalty == "l2":
            w = [wj * (1 - shrink) for wj in w]
        weights = [*w, b]
        yield row + 1, weights
        correct_streak, row = 0, 0 if order == "restart" else (row + 1) % len(points)


def train_reference_perceptron(rows, bias, **hyperparameters):
    """Return the sample number of each update, counted from 1, and the final (w, b)."""
    points = [[*expand_features(row[:-1], 0), bias] for row in rows]
    updated = []
    for row, weights in iterate_visits(points, [int(row[-1]) for row in rows], **hyperparameters):  # noqa: B007
        updated += [row] if row else []
    return updated, weights
