"""Keyboard control of the plot: pan, select a sample, and update on it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QToolTip

from perceptron_gui.errors import InputError
from perceptron_gui.figures.layers.samples import Hit
from perceptron_gui.figures.main_plot import MainPlot
from perceptron_gui.i18n import _
from perceptron_gui.ui.actions.registry import Actions
from perceptron_gui.ui.plot.canvas import Canvas
from perceptron_gui.ui.plot.hover import format_tooltip
from perceptron_gui.ui.state.scene_model import SceneModel

PAN_FRACTION = 0.15
PAN_SHIFTS = {"pan_left": (1, 0), "pan_right": (-1, 0), "pan_up": (0, -1), "pan_down": (0, 1)}


class PlotKeys:
    def __init__(self, scene_model: SceneModel, canvas: Canvas[MainPlot], actions: Actions) -> None:
        self._scene_model, self._canvas = scene_model, canvas
        for name, shift in PAN_SHIFTS.items():
            actions.connect(name, partial(self._pan_viewport, shift))
        actions.connect("next_row", partial(self._move_selection, 1))
        actions.connect("previous_row", partial(self._move_selection, -1))
        actions.connect("next_mistake", self._select_next_mistake)
        actions.connect("correct_row", self._update_on_selection)

    def _pan_viewport(self, shift: tuple[int, int]) -> None:
        viewport = self._canvas.view.viewport
        viewport.pan(PAN_FRACTION * viewport.size_pixels * shift)
        self._canvas.refresh()

    def _move_selection(self, offset: int) -> None:
        """Cycle through the training samples and then the test samples."""
        if not (scene := self._scene_model.scene):
            return
        problem, selection = scene.snapshot.problem, scene.selection
        train_count, test_count = len(problem.train.y), len(problem.test.y) if problem.test else 0
        index = min(offset, 0)
        if len(selection.indices):
            index = int(selection.indices[0]) + offset + (train_count if selection.is_test else 0)
        index %= train_count + test_count
        in_test = index >= train_count
        self._select_sample(index - train_count if in_test else index, in_test)

    def _select_next_mistake(self) -> None:
        scene = self._scene_model.scene
        if not scene or scene.options.practice:
            return
        if len(rows := np.flatnonzero(scene.snapshot.mistake_mask)):
            after = -1 if scene.selection.train_index is None else scene.selection.train_index
            self._select_sample(int(rows[rows.searchsorted(after, "right") % len(rows)]), False)

    def _select_sample(self, row: int, in_test: bool) -> None:
        self._scene_model.select_row(row, in_test)
        canvas, plot = self._canvas, self._canvas.view
        if plot.scene:
            rows = plot.scene.snapshot.problem.get_samples(in_test)
            hit = Hit(rows, row, in_test)
            text = format_tooltip(hit, plot.scene.snapshot, plot.sample_layer.find_coincident(hit))
            point = plot.projection.project_samples(rows, np.array([row]))[0].clip(
                *plot.viewport.visible_box
            )
            x, y = plot.axes.transData.transform(point) / canvas.devicePixelRatioF()
            position = canvas.mapToGlobal(QPoint(round(x), round(canvas.height() - y)))
            QToolTip.showText(position, text, canvas)
            canvas.setAccessibleDescription(QTextDocumentFragment.fromHtml(text).toPlainText())

    def _update_on_selection(self) -> None:
        row = self._scene_model.selection.train_index
        if row is None or not self._scene_model.pick_sample(row):
            message = _("Select a circled, misclassified sample of a perceptron first.")
            self._scene_model.session.error_occurred.emit(InputError(message))
