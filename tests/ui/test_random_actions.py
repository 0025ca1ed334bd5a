"""Random actions in the real window. For a long run, set WINDOWS: each takes up to 100 actions."""

import os
from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from perceptron_gui.ui.state.preferences import get_preferences
from tests.ui.state_machine import WindowStateMachine

WINDOWS = int(os.environ.get("WINDOWS", 4))
SEED = int(os.environ.get("SEED", 0))
REQUIRED_CATEGORIES = {"transport", "setting", "edit", "undo", "open", "save", "language"}


# The window freezes the garbage collector, which hides Hypothesis's own generator from its check.
@pytest.mark.filterwarnings("ignore:.*register_random")
def test_random_actions_preserve_invariants(launch, answers, tmp_path_factory):
    action_counts = Counter()

    def create_machine():
        get_preferences().clear()
        return WindowStateMachine(launch, answers, tmp_path_factory.mktemp("window"), action_counts)

    # Threads make a replay differ from its original, so a failure is reported as it was found.
    limits = settings(
        max_examples=WINDOWS,
        stateful_step_count=100,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    # Hypothesis disables a random subset of the rules in each window, so one seed may omit some.
    for value in range(SEED, SEED + 5):
        run_state_machine_as_test(seed(value)(create_machine), settings=limits)
        if set(action_counts) >= REQUIRED_CATEGORIES:
            break
    print(action_counts.total(), "actions:", dict(action_counts))
    assert set(action_counts) >= REQUIRED_CATEGORIES
