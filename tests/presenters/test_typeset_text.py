import pytest
from matplotlib.mathtext import MathTextParser

from perceptron_gui.algorithms.registry import ALGORITHMS
from perceptron_gui.experiment.settings import Settings
from perceptron_gui.presenters.explanation.boundary import format_boundary, format_model
from perceptron_gui.presenters.explanation.equations import Math, fill_template, make_equality
from perceptron_gui.presenters.explanation.latex import convert_to_latex, format_aligned
from perceptron_gui.presenters.explanation.phases import Phase
from perceptron_gui.presenters.explanation.pseudocode import build_pseudocode
from perceptron_gui.presenters.explanation.sections import (
    explain_gradient,
    explain_update,
    get_phase_caption,
)
from tests.helpers import train_on


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("y₁₂(w·x₁₂ + b) ≤ 0", r"y_{12}(\mathbf{w}\cdot \mathbf{x}_{12} + b) \leq 0"),
        ("w₁x⁽¹⁾", "w_{1}x^{(1)}"),
        ("max(exp(x), 0)", r"\mathrm{max}(\mathrm{exp}(\mathbf{x}), 0)"),
        ("η m/√v", r"\eta \frac{m}{\sqrt{v}}"),
        ("0.5/3", r"\frac{0.5}{3}"),
    ],
)
def test_formula_converts_to_latex(formula, expected):
    assert convert_to_latex(formula) == expected


def test_equations_are_aligned_at_the_relation():
    assert format_aligned([make_equality("b", "1 − 2", "−1"), make_equality("y", "1")]) == (
        "\\[ \\begin{array}{rcl}\nb & = & 1 - 2 = -1 \\\\\ny & = & 1\n\\end{array} \\]"
    )


@pytest.mark.parametrize(
    "options",
    [
        *({"algorithm": name} for name in ALGORITHMS),
        {"penalty": "l1", "schedule": "inverse", "tie": "negative"},
        {"penalty": "l2", "rate": 1e-300, "no_bias": True},
        {"rate": 1e300},
    ],
    ids=str,
)
def test_every_formula_is_valid_ascii_latex(options):
    snapshot = train_on("noisy", dimensions=6, max_updates=9, **options).get_final_snapshot()
    sections = explain_update(snapshot) + explain_gradient(snapshot)
    formulas = [str(equation) for section in sections for equation in section.equations]
    formulas += format_model(snapshot), format_boundary(snapshot, 3)
    lines = build_pseudocode(snapshot.settings)
    formulas += (part for line in lines for part in line.text.parts if isinstance(part, Math))
    for latex in map(convert_to_latex, formulas):
        assert latex.isascii()
        assert MathTextParser("path").parse(f"${latex}$").width > 0


@pytest.mark.parametrize(
    ("data", "options", "update", "expected"),
    [
        ("lihang", {}, 0, ""),
        ("lihang", {}, 7, "x⁽¹⁾ + x⁽²⁾ − 3 = 0"),
        ("lihang", {"algorithm": "dual"}, 2, "2x⁽¹⁾ + 2x⁽²⁾ = 0"),
        ("intro", {"algorithm": "neuron"}, 0, "x⁽¹⁾ − 3x⁽²⁾ + 1 = 0"),
        ("xor", {"algorithm": "kernel"}, 2, "−K(x₁, x) + K(x₂, x) = 0"),
    ],
)
def test_boundary_equation_is_written_as_in_an_exam(data, options, update, expected):
    assert format_boundary(train_on(data, **options).get_snapshot(update)) == expected


def test_turn_caption_gives_both_margins_and_reports_a_remaining_error():
    run = train_on("intro")
    first, second = (get_phase_caption(run.get_snapshot(update), Phase.TURN) for update in (1, 2))
    assert first.endswith("here by η(x₁·x₁ + 1) = 9, from −3 to 6: now classified correctly")
    assert second.endswith("here by η(x₅·x₅ + 1) = 6, from −7 to −1: still misclassified")
    assert get_phase_caption(run.get_snapshot(2), Phase.ADD).startswith("Add −x₅")


@pytest.mark.parametrize(
    ("algorithm", "test", "update"),
    [
        ("primal", "if yᵢ(w·xᵢ + b) ≤ 0:", "w ← w + ηyᵢxᵢ,   b ← b + ηyᵢ"),
        ("dual", "if yᵢ(Σ αⱼyⱼGⱼᵢ + b) ≤ 0:", "αᵢ ← αᵢ + η,   b ← b + ηyᵢ"),
        ("neuron", "if ŷ = step(w·xᵢ − θ) ≠ yᵢ:", "w ← w + η(yᵢ − ŷ)xᵢ,   θ ← θ − η(yᵢ − ŷ)"),
        ("adaline", "sᵢ ← w·xᵢ + b", "w ← w + η(yᵢ − sᵢ)xᵢ,   b ← b + η(yᵢ − sᵢ)"),
    ],
)
def test_pseudocode_is_in_the_notation_of_the_algorithm(algorithm, test, update):
    lines = build_pseudocode(Settings(algorithm=algorithm))
    assert [line.text for line in lines[1:3]] == [test, update]


def test_only_template_fields_are_typeset():
    parts = fill_template("$5 for {w}", w="w").parts
    assert [isinstance(part, Math) for part in parts] == [False, True]
