"""Render a view on a new figure of the export size, and save it as an image."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray

from perceptron_gui.errors import Progress, ignore_progress
from perceptron_gui.figures.export_heading import FULL_HEADING, ExportHeading, HeadingOptions
from perceptron_gui.figures.export_size import ExportSize, get_image_format
from perceptron_gui.figures.main_plot import MainPlot
from perceptron_gui.figures.scene import Scene
from perceptron_gui.figures.side_view import SideView
from perceptron_gui.figures.theme import LIGHT
from perceptron_gui.figures.view import View, load_style
from perceptron_gui.io.atomic import open_atomic


def create_export_figure(size: ExportSize) -> Figure:
    load_style()
    width, height = (pixels / size.dpi for pixels in size.pixels)
    return FigureCanvasAgg(Figure((width, height), size.dpi, facecolor="white")).figure


def render_for_export(
    view_class: type[View],
    scene: Scene,
    size: ExportSize,
    source_view: View | None = None,
    heading_options: HeadingOptions = FULL_HEADING,
) -> View:
    """Return a view of `scene` in the light theme, with the zoom of `source_view`."""
    view = view_class(create_export_figure(size), LIGHT, for_export=True)
    if source_view:
        view.copy_zoom(source_view)
    view.show(scene := replace(scene, transition_progress=1.0, phase_progress=1.0, highlight=""))
    has_phase_line = bool(scene.upcoming and heading_options.has_title and view_class is MainPlot)
    if isinstance(view, MainPlot | SideView) and (has_phase_line or not all(heading_options)):
        heading = ExportHeading(view, heading_options, has_phase_line)
        heading.take_over(view.heading)
        view.heading = heading
        if has_phase_line:
            heading.write_state(scene)
        view.refresh()
        if has_phase_line:
            heading.write_phase(scene)
    return view


def render_pixels(figure: Figure) -> NDArray[np.uint8]:
    """Return the (height, width, 4) RGBA buffer, which the next draw overwrites."""
    canvas: Any = figure.canvas
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())


def write_figure(figure: Figure, path: Path, progress: Progress = ignore_progress) -> None:
    image_format = get_image_format(path)
    if image_format == "pdf":
        from perceptron_gui.figures.pdf_fonts import enable_cff_conversion

        enable_cff_conversion()
    with open_atomic(path) as file:
        figure.savefig(file, format=image_format, dpi=figure.dpi)
        progress(1)  # cancelling during the draw must preserve the existing file
