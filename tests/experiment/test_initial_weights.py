import pytest

from perceptron_gui.experiment.settings import Settings


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, (1, -3, 1)),
        ({"algorithm": "neuron"}, (1, -3, -1)),
        ({"no_bias": True}, (1, -3, 0)),
        ({"algorithm": "dual"}, "zeros"),
        ({"features": ("1",)}, "zeros"),
    ],
)
def test_default_weights_of_the_data_follow_the_other_options(changes, expected):
    assert Settings("intro", **changes).start == expected
    assert Settings("intro").with_changes(**changes).start == expected


def test_removing_the_bias_zeroes_it_in_chosen_weights():
    assert Settings("lihang", start=(2.0, 1.0, 5.0)).with_changes(no_bias=True).start == (2, 1, 0)
