import pickle

import numpy as np
import pytest

from perceptron_gui.algorithms.kernels import Kernel
from perceptron_gui.algorithms.registry import Predictor
from perceptron_gui.training.config import NetworkConfig, TrainingConfig
from perceptron_gui.training.train import train

CONFIGS = {
    "primal": {},
    "pocket": {"predictor": Predictor.POCKET, "max_updates": 200},
    "averaged": {"predictor": Predictor.AVERAGED},
    "kernel": {"kernel": Kernel(gamma=0.05), "max_updates": 20},
    "network": {"network": NetworkConfig((4,), "tanh", "adam", 200), "learning_rate": 0.01},
}


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize("options", CONFIGS.values(), ids=CONFIGS)
def test_model_pickles_without_its_training_data(options, class_count):
    x = np.random.default_rng(0).normal(size=(5000, 20))
    targets = np.arange(len(x)) % class_count
    x[np.arange(len(x)), targets] += 4
    _traces, model = train(x, targets, TrainingConfig(max_epochs=3, **options))
    content = pickle.dumps(model)
    assert len(content) < x.nbytes / 50
    assert np.mean(pickle.loads(content).predict(x) == targets) > 0.9
