"""Several updates side by side, under one title and one legend."""

from collections.abc import Sequence
from math import ceil
from typing import cast

import numpy as np
from matplotlib.figure import Figure, SubFigure
from matplotlib.transforms import Bbox

from perceptron_gui.arrays import Floats
from perceptron_gui.errors import Progress, ignore_progress
from perceptron_gui.experiment.run import Snapshot
from perceptron_gui.figures.artists import LegendEntry
from perceptron_gui.figures.export import create_export_figure
from perceptron_gui.figures.export_heading import FULL_HEADING, ExportHeading, HeadingOptions
from perceptron_gui.figures.export_size import ExportSize
from perceptron_gui.figures.frames import replace_snapshot
from perceptron_gui.figures.heading import Heading
from perceptron_gui.figures.main_plot import MainPlot
from perceptron_gui.figures.scene import Scene
from perceptron_gui.figures.theme import LIGHT
from perceptron_gui.figures.view import View
from perceptron_gui.presenters.explanation.sections import format_parameters
from perceptron_gui.presenters.status import format_status

DEFAULT_MAX_COLUMNS = 4


class _Panel(SubFigure):
    """A subfigure that a view can use as a whole figure, so that SVG and PDF stay vectors."""

    def __init__(self, figure: Figure, inches: Floats) -> None:
        super().__init__(figure, figure.add_gridspec(1, 1)[0])
        figure.subfigs.append(self)
        self._inches = inches
        self.set_position(np.zeros(2), figure.get_size_inches())

    def get_size_inches(self) -> Floats:
        return self._inches

    def set_position(self, corner: Floats, figure_inches: Floats) -> None:
        self.bbox_relative.set(Bbox(np.array([corner, corner + self._inches]) / figure_inches))


class _PanelHeading(Heading):
    """Shows only what differs between updates."""

    def write_title(self, snapshot: Snapshot) -> None:
        update, _epoch, mistakes, *_others = format_status(snapshot)
        self.title.set(text=f"{update} · {mistakes}", size=10.5)
        weights = [] if snapshot.problem.is_multiclass else format_parameters(snapshot, max_items=3)
        self.subtitle.set(text="\n".join(weights), size=9)
        self.caption.set_text("")

    def lay_out(self, entries: list[LegendEntry]) -> float:
        return super().lay_out([])


def compute_grid_shape(count: int, size: ExportSize, max_columns: int) -> tuple[int, int]:
    """Return the column and row counts for `count` plots, each of `size`."""
    row_count = ceil(count / max_columns)
    column_count = ceil(count / row_count)
    size.check_size(column_count * row_count)
    return column_count, row_count


def draw_strip(
    scene: Scene,
    updates: Sequence[int],
    size: ExportSize,
    source_view: MainPlot | None = None,
    progress: Progress = ignore_progress,
    heading_options: HeadingOptions = FULL_HEADING,
    max_columns: int = DEFAULT_MAX_COLUMNS,
) -> Figure:
    column_count, row_count = compute_grid_shape(len(updates), size, max_columns)
    figure = create_export_figure(size)
    heading = ExportHeading(View(figure, LIGHT, for_export=True), heading_options)
    inches = figure.get_size_inches()
    panels, plots = [_Panel(figure, inches) for _update in updates], list[MainPlot]()
    for panel, update in zip(panels, updates, strict=True):
        progress(0.5 * len(plots) / len(updates))
        plot = MainPlot(cast(Figure, panel), LIGHT, for_export=True)
        plot.heading = _PanelHeading(plot)
        plot.note.set_fontsize(8.5)
        if previous := plots[-1] if plots else source_view:
            plot.copy_zoom(previous)
        plot.show(replace_snapshot(scene, scene.snapshot.run.get_snapshot(update)))
        plots.append(plot)

    all_entries = (
        entry for plot in plots for layer in plot.layers for entry in layer.legend_entries
    )
    entries = list({entry.label: entry for entry in all_entries}.values())
    heading.write_title(scene.snapshot)
    heading.subtitle.set_text("")
    heading.caption.set_text(plots[0].projection.caption)
    figure.set_size_inches(column_count * inches[0], inches[1])
    top = heading.lay_out(entries)
    figure.set_size_inches(column_count * inches[0], row_count * inches[1] + top)
    heading.lay_out(entries)
    for index, (panel, plot) in enumerate(zip(panels, plots, strict=True)):
        progress(0.5 + 0.4 * index / len(plots))
        row, column = divmod(index, column_count)
        panel.set_position(inches * (column, row_count - 1 - row), figure.get_size_inches())
        plot.viewport.copy_from(plots[-1].viewport)  # the last has expanded to contain every update
        plot.refresh()
    return figure
