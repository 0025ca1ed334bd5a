"""Novikoff's proof, line by line, in the numbers of one update."""

from dataclasses import replace

import numpy as np

from perceptron_gui.analysis.separability import Margin, Separability
from perceptron_gui.experiment.run import Snapshot
from perceptron_gui.formatting import format_number, format_vector
from perceptron_gui.i18n import _
from perceptron_gui.presenters.explanation.equations import (
    Equation,
    Section,
    fill_template,
    make_equality,
)
from perceptron_gui.presenters.separability import (
    explain_theorem_limit,
    format_evidence,
    format_verdict,
)


def explain_proof(snapshot: Snapshot, analysis: Separability) -> list[Section]:
    """Return the proof for the running weights of `snapshot`, or why it does not apply."""
    settings = snapshot.settings
    if not (margin := analysis.margin):
        lines = [format_verdict(analysis, settings)]
        lines += format_evidence(analysis, snapshot.problem, settings)
        if analysis.overlap:
            lines.append(_("No u has a margin γ > 0, so the theorem does not apply."))
        return list(map(Section, lines))
    premise = _explain_premise(snapshot, margin)
    if limit := explain_theorem_limit(replace(settings, start="zeros")):
        return [premise, Section(limit)]
    with np.errstate(all="ignore"):  # an extreme learning rate overflows the squares
        return [premise, *_explain_inequalities(snapshot, margin)]


def compute_update_bound(margin: Margin, alignment: float, squared_norm: float) -> float:
    """Return the largest k with `alignment` + kγ ≤ √(`squared_norm` + kR²).

    The arguments are w·u and ‖w‖² of the initial weights, in units of η. For zeros it is (R/γ)².
    """
    gamma = np.float64(margin.margin)
    half = margin.bound / 2 - alignment / gamma
    return float(half + np.sqrt(half**2 + max(squared_norm - alignment**2, 0) / gamma**2))


def _explain_premise(snapshot: Snapshot, margin: Margin) -> Section:
    caption = _("Every sample has {radius} and {margin}, where {unit}:")
    u = margin.separator[:-1] if snapshot.settings.no_bias else margin.separator
    return Section(
        fill_template(caption, radius="‖x‖ ≤ R", margin="y(u·x) ≥ γ", unit="‖u‖ = 1"),
        (
            make_equality("R", format_number(margin.radius)),
            make_equality("γ", format_number(margin.margin)),
            make_equality("u", format_vector(u.round(12), max_items=4, digits=2)),
        ),
    )


def _explain_inequalities(snapshot: Snapshot, margin: Margin) -> list[Section]:
    k, rate, u = snapshot.update, np.float64(snapshot.settings.rate), margin.separator
    weights, initial = snapshot.model.weights, snapshot.run.get_snapshot(0).model
    gain, growth = rate * margin.margin, (rate * margin.radius) ** 2
    is_zero = not initial.direction.any()

    def make_inequality(
        left: str, relation: str, right: str, value: float, start: tuple[str, float], step: float
    ) -> tuple[Equation, Equation]:
        numbers = f"{k}×{format_number(step)}"
        if not is_zero:
            right, numbers = f"{start[0]} + {right}", f"{format_number(start[1])} + {numbers}"
        total = format_number(start[1] + k * step)
        return (
            Equation(left, relation, (right,)),
            Equation(format_number(value), relation, (f"{numbers} = {total}",)),
        )

    start_alignment = "w⁽⁰⁾·u", float(initial.weights @ u)
    start_norm = "‖w⁽⁰⁾‖²", float(initial.weights @ initial.weights)
    alignment = _("1. Each of the {k} updates adds at least {gain} to {alignment}:")
    norm = _("2. Being a mistake, it adds at most {growth} to {norm}:")
    conclusion = _("3. Since {inequality}, line 1 cannot outgrow the root of line 2:")
    if is_zero:
        bound = margin.bound
        results = [Equation("kηγ", "≤", ("ηR√k",)), Equation("k", "≤", ("(R / γ)²",))]
    else:
        direction = initial.direction
        bound = compute_update_bound(margin, float(direction @ u), float(direction @ direction))
        results = [Equation("k", "≤", (format_number(bound),))]
    return [
        Section(
            fill_template(alignment, k="k", gain="ηγ", alignment="w·u"),
            make_inequality("w·u", "≥", "kηγ", float(weights @ u), start_alignment, gain),
        ),
        Section(
            fill_template(norm, growth="η²R²", norm="‖w‖²"),
            make_inequality("‖w‖²", "≤", "kη²R²", float(weights @ weights), start_norm, growth),
        ),
        Section(
            fill_template(conclusion, inequality="w·u ≤ ‖w‖"),
            (*results, Equation(str(k), "≤", (format_number(bound),))),
        ),
    ]
