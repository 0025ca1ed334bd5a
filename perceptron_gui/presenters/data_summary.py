"""What the readers used, excluded and assumed, as text for the window and the command line."""

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.problem import PreparedData
from perceptron_gui.i18n import _


def collect_notes(dataset: Dataset) -> list[str]:
    """Return the notes on the training file, then those on the test file, marked as such."""
    test_notes = dataset.test.notes if dataset.test else ()
    return [*dataset.notes, *(_("Test set: {note}").format(note=note) for note in test_notes)]


def format_usage(problem: PreparedData) -> list[str]:
    """Return lines that name the label column and count the samples used and the rows dropped."""
    dataset = problem.dataset
    lines = [
        _("Label column: {name}").format(name=_format_label(dataset)),
        _("Training samples: {count}").format(count=_format_count(len(problem.train.y), dataset)),
    ]
    if problem.test:
        count = _format_count(len(problem.test.y), dataset.test)
        lines.append(_("Test samples: {count}").format(count=count))
    return lines


def _format_label(dataset: Dataset) -> str:
    """The last column of a file without a header is named y, which does not locate it."""
    source_format = dataset.source_format
    if dataset.label == "y" and source_format.get("header") == "no":
        return _("y (column {number})").format(number=source_format.get("label_column"))
    return dataset.label


def _format_count(sample_count: int, source: Dataset | None) -> str:
    if not source or not source.dropped_rows:
        return f"{sample_count:,}"
    text = _("{count:,} ({dropped:,} left out)")
    return text.format(count=sample_count, dropped=source.dropped_rows)
