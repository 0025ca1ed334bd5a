"""The multilayer perceptron's forward pass, back-propagation and Adam, on one parameter vector."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]

ADAM_BETA_1, ADAM_BETA_2, ADAM_EPSILON = 0.9, 0.999, 1e-8


class Layer(NamedTuple):
    weights: Array
    """Shape (n_inputs, n_units)."""
    bias: Array


def count_parameters(layer_sizes: tuple[int, ...]) -> int:
    return sum((inputs + 1) * units for inputs, units in pairwise(layer_sizes))


def split_layers(parameters: Array, layer_sizes: tuple[int, ...]) -> list[Layer]:
    """Return views into the flat array `parameters`."""
    layers, start = [], 0
    for inputs, units in pairwise(layer_sizes):
        block = parameters[start : start + (inputs + 1) * units].reshape(inputs + 1, units)
        layers.append(Layer(block[:-1], block[-1]))
        start += block.size
    return layers


def initialize_glorot(
    layer_sizes: tuple[int, ...], activation: str, random: np.random.Generator
) -> Array:
    gain = 2 if activation == "logistic" else 6
    blocks = [
        random.uniform(-1, 1, (inputs + 1) * units) * np.sqrt(gain / (inputs + units))
        for inputs, units in pairwise(layer_sizes)
    ]
    return np.concatenate(blocks)


def _apply_activation(z: Array, activation: str) -> None:
    if activation == "relu":
        np.maximum(z, 0, out=z)
    elif activation == "tanh":
        np.tanh(z, out=z)
    else:  # the logistic function in terms of tanh, which cannot overflow
        z *= 0.5
        np.tanh(z, out=z)
        z += 1
        z *= 0.5


def _compute_derivative(output: Array, activation: str) -> Array:
    if activation == "relu":
        return output > 0
    return np.asarray(1 - output * output if activation == "tanh" else output - output * output)


def compute_outputs(layers: Sequence[Layer], x: Array, activation: str) -> list[Array]:
    """Return `x`, each hidden layer's output, and the scores: one column for two classes."""
    outputs = [x]
    for layer in layers:
        z = outputs[-1] @ layer.weights
        z += layer.bias
        if layer is not layers[-1]:
            _apply_activation(z, activation)
        outputs.append(z)
    return outputs


def compute_cross_entropy(scores: Array, targets: Array) -> float:
    """Return the mean loss of `scores`, of shape (n_samples, n_outputs), for class indices."""
    if scores.shape[1] == 1:
        scores = np.column_stack([np.zeros(len(scores)), scores])
    target_scores = scores[np.arange(len(targets)), targets]
    return float(np.mean(np.logaddexp.reduce(scores, axis=1) - target_scores))


def _compute_output_gradient(scores: Array, targets: Array) -> Array:
    """Return the gradient of the cross-entropy at `scores`: probability minus target."""
    if scores.shape[1] == 1:
        error = scores.copy()
        _apply_activation(error, "logistic")
        error[:, 0] -= targets
    else:
        by_class = scores.T.copy()  # sums over a short axis are slow unless it comes first
        by_class -= by_class.max(axis=0)
        np.exp(by_class, out=by_class)
        by_class /= by_class.sum(axis=0)
        by_class[targets, np.arange(len(targets))] -= 1
        error = by_class.T
    error /= len(targets)
    return error


def backpropagate(
    layers: list[Layer],
    outputs: list[Array],
    targets: Array,
    activation: str,
    gradient: list[Layer],
) -> None:
    """Write the gradient of the cross-entropy to `gradient`, given `compute_outputs`' result."""
    error = _compute_output_gradient(outputs[-1], targets)
    ones = np.ones(len(targets), error.dtype)
    for index in reversed(range(len(layers))):
        np.dot(outputs[index].T, error, out=gradient[index].weights)
        np.dot(ones, error, out=gradient[index].bias)
        if index:
            error = error @ layers[index].weights.T
            error *= _compute_derivative(outputs[index], activation)


def compute_adam_step(gradient: Array, mean: Array, mean_square: Array, update: int) -> Array:
    """Return Kingma and Ba's step at rate 1, and update the two moment estimates in place."""
    mean += (1 - ADAM_BETA_1) * (gradient - mean)
    mean_square += (1 - ADAM_BETA_2) * (gradient * gradient - mean_square)
    correction = (1 - ADAM_BETA_2**update) ** 0.5 / (1 - ADAM_BETA_1**update)
    return np.asarray(correction * mean / (np.sqrt(mean_square) + ADAM_EPSILON))
