"""Classification metrics as tables."""

from collections.abc import Sequence

import numpy as np

from perceptron_gui.analysis.metrics import ClassificationMetrics
from perceptron_gui.arrays import Floats
from perceptron_gui.formatting import format_percent, shorten_text
from perceptron_gui.i18n import _
from perceptron_gui.presenters.text_table import TextTable


def list_measures(
    metrics: ClassificationMetrics, names: Sequence[str]
) -> list[tuple[str, Floats, int]]:
    """Return (name, measures, support) for each class of `names`, then for the two averages."""
    total = int(metrics.support.sum())
    return [
        *zip(names, metrics.by_class, metrics.support.tolist(), strict=True),
        (_("macro"), metrics.macro, total),
        (_("weighted"), metrics.weighted, total),
    ]


def format_metrics(metrics: ClassificationMetrics) -> tuple[TextTable, TextTable]:
    """Return the table of measures and the confusion matrix."""
    names = [shorten_text(metrics.problem.translate_class(name), 14) for name in metrics.names]
    rows = list_measures(metrics, names)
    title = _("Test accuracy {share}") if metrics.is_test_set else _("Training accuracy {share}")
    measures = TextTable(
        title.format(share=format_percent(metrics.accuracy)),
        [_("class"), _("precision"), _("recall"), _("F1"), _("support")],
        [[name, *(f"{v:.3f}" for v in values), f"{count:,}"] for name, values, count in rows],
    )
    opacities = np.sqrt(metrics.confusion / np.maximum(metrics.support, 1)[:, None]) / 2
    confusion = TextTable(
        _("Confusion matrix: rows are true classes, columns are predicted classes"),
        ["", *names],
        [[name, *map(str, row)] for name, row in zip(names, metrics.confusion, strict=True)],
        {
            (row, column + 1): ("positive" if row == column else "mistake", opacity)
            for (row, column), opacity in np.ndenumerate(opacities)
            if opacity
        },
    )
    return measures, confusion
