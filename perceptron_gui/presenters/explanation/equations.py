"""The building blocks of an explanation."""

from collections.abc import Iterable
from itertools import starmap
from string import Formatter
from typing import NamedTuple, Self

from perceptron_gui.formatting import format_number
from perceptron_gui.presenters.explanation.phases import Phase


class Math(str):
    """A formula in plain Unicode, which `convert_to_latex` accepts."""


class RichText(str):
    """A sentence with formulas in it. As a string it is plain text."""

    parts: tuple[str, ...]

    def __new__(cls, *parts: str) -> Self:
        text = super().__new__(cls, "".join(parts))
        text.parts = parts
        return text


def fill_template(template: str, **formulas: str) -> RichText:
    """Like `str.format`, but the fields are typeset."""
    parts: list[str] = []
    for text, name, _spec, _conversion in Formatter().parse(template):
        parts += [text, Math(formulas[name])] if name else [text]
    return RichText(*filter(None, parts))


class Equation(NamedTuple):
    """`left relation steps[0] = steps[1] = …`"""

    left: str
    relation: str
    steps: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.left} {self.relation} {' = '.join(self.steps)}"


class Section(NamedTuple):
    caption: str
    equations: tuple[Equation, ...] = ()
    phase: Phase | None = None
    """The phase that it explains, if it is one of those four."""


def make_equality(left: str, *steps: str) -> Equation:
    return Equation(left, "=", steps)


def make_assignment(left: str, *steps: str) -> Equation:
    return Equation(left, "←", steps)


def format_sum(
    terms: Iterable[tuple[float, str]], is_truncated: bool = False, omits_ones: bool = False
) -> str:
    """Return text such as `3×4 − 2×1`, from (coefficient, suffix) pairs."""

    def format_term(coefficient: float, suffix: str) -> str:
        factor = "" if omits_ones and abs(coefficient) == 1 else format_number(abs(coefficient))
        return f"{'−' if coefficient < 0 else '+'} {factor}{suffix}"

    text = " ".join(starmap(format_term, terms))
    text = text.removeprefix("+ ") if text.startswith("+") else text.replace("− ", "−", 1)
    return f"{text} + …" if is_truncated else text or "0"
