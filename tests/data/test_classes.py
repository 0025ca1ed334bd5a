import pytest

from perceptron_gui.data.classes import find_class, get_default_positive, sort_naturally
from perceptron_gui.errors import InputError


def test_natural_order_puts_numbers_by_value_before_words():
    names = ["c10", "B", "10", "a", "-1", "c2", "2", "−3", "0.5"]
    assert sort_naturally(names) == ("−3", "-1", "0.5", "2", "10", "a", "B", "c2", "c10")


@pytest.mark.parametrize(
    ("name", "index"), [("1", 1), ("1.0", 1), ("+1", 1), ("−1", 0), (" YES ", 2), ("yes", 3)]
)
def test_find_class_prefers_an_exact_match(name, index):
    assert find_class(("-1", "1", "Yes", "yes"), name, "positive") == index


def test_unknown_class_error_lists_the_classes():
    with pytest.raises(InputError, match=r"“c”.*a, b") as error:
        find_class(("a", "b"), "c", "classes")
    assert error.value.options == ("classes",)


@pytest.mark.parametrize(
    "pair",
    [
        *["0 1", "-1 1", "2 4", "9 10", "a b", "no yes", "- +", "− +", "负 正", "反例 正例"],
        *["否 是", "neg pos", "False True", "坏瓜 好瓜", "not_spam ham", "normal nose"],
    ],
)
def test_default_positive_is_independent_of_order(pair):
    negative, positive = pair.split()
    assert get_default_positive((negative, positive)) == 1
    assert get_default_positive((positive, negative)) == 0
