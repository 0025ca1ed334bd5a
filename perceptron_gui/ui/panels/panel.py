"""The base classes of the side tabs."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from perceptron_gui.experiment.run import Run, Snapshot
from perceptron_gui.figures.scene import Scene
from perceptron_gui.figures.side_view import SideView
from perceptron_gui.figures.theme import Theme
from perceptron_gui.figures.view import View
from perceptron_gui.i18n import _
from perceptron_gui.ui.actions.registry import create_action
from perceptron_gui.ui.plot.canvas import Canvas
from perceptron_gui.ui.state.scene_model import SceneModel
from perceptron_gui.ui.widgets.factories import make_tool_button
from perceptron_gui.ui.widgets.layouts import make_column, make_row
from perceptron_gui.ui.widgets.table_view import TextTableView
from perceptron_gui.ui.widgets.throttle import Throttle


class Panel(QFrame):
    name: str
    title: str
    tip: str
    view_class: type[View] | None = None
    is_throttled = True
    """Whether it redraws less often than the main plot."""

    export_requested = Signal(type)
    enlarge_requested = Signal()

    def __init__(self, scene_model: SceneModel, theme: Theme) -> None:
        super().__init__()
        self.setObjectName("paper")
        self.scene_model, self.session, self.theme = scene_model, scene_model.session, theme
        self.export = create_action(self, "export_view", self._request_export)
        self.enlarge = create_action(self, "enlarge", self.enlarge_requested.emit)
        buttons = make_tool_button(self.export), make_tool_button(self.enlarge)
        self.export_button, self.enlarge_button = buttons
        self.toolbar = make_row(None, *buttons, spacing=3, margins=(9, 3, 4, 1))
        self.main_layout = make_column(self.toolbar, spacing=0)
        self.setLayout(self.main_layout)
        self._is_built = False
        self._shown_run: Run | None = None
        self._throttle = Throttle(self._update_content, self)
        self.scene_model.changed.connect(self.redraw)

    @staticmethod
    def is_applicable(snapshot: Snapshot) -> bool:
        return True

    def build_widgets(self) -> None:
        """Create the widgets. Called when the panel is first shown."""

    def ensure_built(self) -> None:
        if not self._is_built:
            self._is_built = True
            self.build_widgets()
            self.main_layout.activate()

    def show_scene(self, scene: Scene) -> None:
        raise NotImplementedError

    def release_run(self) -> None:
        """Drop the references to the previous run, which a hidden tab must not keep in memory."""

    def get_view_class(self, scene: Scene) -> type[View] | None:
        """Return the view that an export of `scene` draws, if any."""
        return self.view_class

    def get_enlarged_name(self) -> str:
        """Return the name of the panel that shows the same view in the second pane."""
        return self.name

    def add_to_toolbar(self, *widgets: QWidget) -> None:
        for index, widget in enumerate(widgets):
            self.toolbar.insertWidget(index, widget)

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        for canvas in self.findChildren(Canvas):
            canvas.set_theme(theme)
        for sheet in self.findChildren(TextTableView):
            sheet.table_model.theme = theme

    def redraw(self) -> None:
        if self.isVisible() and self.is_throttled:
            self._throttle.request()
        elif self.isVisible():
            self._update_content()
        elif self._shown_run and self._shown_run is not self.session.training.run:
            self._shown_run = None
            self.release_run()

    def showEvent(self, event: QShowEvent) -> None:
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def _update_content(self) -> None:
        scene = self.scene_model.scene
        if scene and self.isVisible() and self.is_applicable(scene.snapshot):
            self.ensure_built()
            self.export.setEnabled(self.get_view_class(scene) is not None)
            self.show_scene(scene)
            self._shown_run = scene.snapshot.run

    def _request_export(self) -> None:
        scene = self.scene_model.scene
        if (
            scene
            and self.is_applicable(scene.snapshot)
            and (view_class := self.get_view_class(scene))
        ):
            self.export_requested.emit(view_class)


class FigurePanel(Panel):
    def build_widgets(self) -> None:
        self.canvas: Canvas[Any] = Canvas(SideView, self.theme, _(self.tip))
        self.canvas.setMinimumSize(200, 110)
        self.canvas.mpl_connect("button_press_event", self._on_press)
        self.main_layout.addWidget(self.canvas, 1)

    def show_scene(self, scene: Scene) -> None:
        view_class = self.get_view_class(scene)
        self.canvas.setVisible(view_class is not None)
        if view_class is None:
            self.release_run()
            return
        if type(self.canvas.view) is not view_class:
            self.canvas.view = view_class(self.canvas.figure, self.theme)
        self.canvas.show_scene(scene)

    def release_run(self) -> None:
        self.canvas.view.release_scene()

    def on_click(self, x: float, y: float) -> None:
        """Handle a click at the data coordinates (`x`, `y`)."""

    def _on_press(self, event: Any) -> None:
        if event.inaxes:
            self.on_click(event.xdata, event.ydata)
