"""Drives the real window as a user would."""

import numpy as np
from PySide6.QtCore import QDeadlineTimer, QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QToolButton, QWidget

from perceptron_gui.ui.state.tasks import Task

LEFT = Qt.MouseButton.LeftButton
TIMEOUT_MS = 30_000


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.session, self.playhead = window.session, window.session.playhead
        self.canvas = self.find_widget("canvas")

    @property
    def snapshot(self):
        return self.playhead.snapshot

    @property
    def weights(self):
        return self.snapshot.model.weights.tolist()

    @property
    def message(self):
        banner = self.window.plot.banner
        return banner.message.text() if banner.isVisible() else ""

    @property
    def calculation(self):
        return self.find_widget("calculation").view.accessibleDescription()

    def find_widget(self, name):
        return self.window.findChild(QWidget, name)

    def find_action(self, name):
        return self.window.findChild(QAction, name)

    def wait_until(self, condition):
        deadline = QDeadlineTimer(TIMEOUT_MS)
        while not condition():  # `qtbot.waitUntil` polls only every 10 ms
            assert not deadline.hasExpired(), f"condition not met in {TIMEOUT_MS} ms"
            self.qtbot.wait(1)

    def wait_until_idle(self):
        """Wait until no run is pending and no task or timer is active."""

        def is_idle():
            self.qtbot.wait(1)
            training = self.session.training
            has_active_timer = any(timer.isActive() for timer in self.window.findChildren(QTimer))
            is_busy = training.pending or training._in_flight or self.window.findChildren(Task)
            return not (is_busy or has_active_timer)

        self.wait_until(lambda: is_idle() and is_idle())

    def trigger_actions(self, *names):
        for name in names:
            self.find_action(name).trigger()
            self.wait_until_idle()

    def click_button(self, name, waits=True):
        """Click the visible button of action `name`."""
        for button in self.window.findChildren(QToolButton):
            action = button.defaultAction()
            if button.isVisible() and action and action.objectName() == name:
                break
        else:
            raise LookupError(f"action {name} has no visible button")
        self.qtbot.mouseClick(button, LEFT)
        if waits:
            self.wait_until_idle()

    def select_item(self, name, value):
        box = self.find_widget(name)
        box.setCurrentIndex([box.itemData(index) for index in range(box.count())].index(value))
        self.wait_until_idle()

    def type_text(self, widget, text, waits=True):
        widget = self.find_widget(widget) if isinstance(widget, str) else widget
        widget.selectAll()
        self.qtbot.keyClicks(widget, text)
        self.qtbot.keyClick(widget, Qt.Key.Key_Return)
        if waits:
            self.wait_until_idle()

    def set_focus(self, widget):
        widget = self.find_widget(widget) if isinstance(widget, str) else widget
        widget.activateWindow()
        widget.setFocus()
        self.wait_until(widget.hasFocus)
        return widget

    def press_keys(self, *keys):
        """Send `keys`, such as "Ctrl+Down", to the focused widget."""
        for key in keys:
            self.wait_until(QApplication.focusWidget)
            self.qtbot.keySequence(QApplication.focusWidget(), QKeySequence(key))
            self.wait_until_idle()

    def open_tab(self, name):
        self.find_action(f"show_{name}").trigger()
        self.wait_until_idle()
        return self.window.side.panels[name]

    def run_repeat(self, run_count):
        self.find_action("repeat").trigger()
        self.find_widget("repeat_runs").setValue(run_count)
        self.click_button("run_repeat")
        return self.window.studies.pages["repeat"]

    def map_point(self, *point, canvas=None, axes=None):
        canvas = canvas or self.canvas
        x, y = (axes or canvas.view.axes).transData.transform(point) / canvas.device_pixel_ratio
        return QPoint(round(x), round(canvas.height() - y))

    def click_plot(self, *point, button=LEFT):
        self.qtbot.mouseClick(self.canvas, button, pos=self.map_point(*point))
        self.wait_until_idle()

    def drag_on_plot(self, *points, on_move=lambda: None):
        first, *others = (self.map_point(*point) for point in points)
        self.qtbot.mousePress(self.canvas, LEFT, pos=first)
        for position in others:
            self.qtbot.mouseMove(self.canvas, position)
            self.wait_until_idle()
            on_move()
        self.qtbot.mouseRelease(self.canvas, LEFT, pos=others[-1])
        self.wait_until_idle()

    def click_cell(self, view, row, column):
        position = view.visualRect(view.model().index(row, column)).center()
        self.qtbot.mouseClick(view.viewport(), LEFT, pos=position)
        self.wait_until_idle()

    def get_pixels(self):
        return np.array(self.canvas.buffer_rgba())
