"""The stop rules that test the training accuracy at the end of each epoch."""

import numpy as np

from perceptron_gui.arrays import Bools, Floats, Ints
from perceptron_gui.training.config import TrainingConfig
from perceptron_gui.training.model import Model
from perceptron_gui.training.outcome import StopReason


class EarlyStopping:
    def __init__(self, config: TrainingConfig) -> None:
        self._config = config
        self.epoch_count = self._best_epoch = 0
        self._best_accuracy = -1.0

    def check_epoch(self, model: Model, x: Floats, targets: Ints | Bools) -> StopReason | None:
        """Count one more epoch, which ended with `model`. Return a reason to stop, or None."""
        config, scores = self._config, model.decision_function(x)
        accuracy = np.count_nonzero(model.classify_scores(scores) == targets) / len(x)
        self.epoch_count += 1
        if accuracy > self._best_accuracy:
            self._best_epoch, self._best_accuracy = self.epoch_count, accuracy
        if config.target_accuracy and accuracy >= config.target_accuracy:
            return StopReason.TARGET_ACCURACY
        if not config.patience or self.epoch_count - self._best_epoch < config.patience:
            return None
        can_converge = config.is_mistake_driven or config.network
        if can_converge and not model.compute_mistake_mask(scores, targets).any():
            return None
        return StopReason.NO_IMPROVEMENT
