"""How the data was read, for the output of every command that trains."""

import sys
from typing import Any

from perceptron_gui.data.problem import PreparedData
from perceptron_gui.presenters.data_summary import collect_notes, format_usage


def get_input_fields(problem: PreparedData) -> dict[str, Any]:
    """Return the JSON fields. `rows_used` counts the training samples, after any test split."""
    dataset = problem.dataset
    return {
        "notes": collect_notes(dataset),
        "label": dataset.label,
        "rows_used": len(problem.train.y),
        "dropped_rows": dataset.dropped_rows,
        "test_rows": len(problem.test.y) if problem.test else 0,
        "test_dropped_rows": dataset.test.dropped_rows if dataset.test else 0,
    }


def format_input_lines(problem: PreparedData) -> list[str]:
    """Return the text output: the label column, the sample counts, and both files' notes."""
    return [*format_usage(problem), *collect_notes(problem.dataset)]


def report_input(problem: PreparedData) -> dict[str, Any]:
    """Return the JSON fields on how the data was read, and print its notes to standard error."""
    fields = get_input_fields(problem)
    for note in fields["notes"]:
        print(note, file=sys.stderr)
    return fields
