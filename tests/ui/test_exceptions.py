import sys
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication

from perceptron_gui.analysis import studies
from perceptron_gui.errors import InputError
from perceptron_gui.storage.experiment_file import load_experiment
from perceptron_gui.training.trainer import Trainer
from perceptron_gui.ui.app.application import install_exception_handler
from perceptron_gui.ui.app.exceptions import ExceptionDialog
from perceptron_gui.ui.state import analyses

pytestmark = pytest.mark.qt_no_exception_capture


def raise_error(*_arguments):
    raise ZeroDivisionError("injected")


@pytest.fixture
def app(launch, monkeypatch):
    app = launch("lihang")
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    install_exception_handler(app.window)
    return app


def find_dialogs(app):
    return [dialog for dialog in app.window.findChildren(ExceptionDialog) if dialog.isVisible()]


def raise_in_slot(app, monkeypatch):
    app.find_action("step").triggered.connect(raise_error)
    app.click_button("step")


def raise_in_paint(app, monkeypatch):
    monkeypatch.setattr(app.canvas.view.axes, "draw", raise_error)
    app.find_action("zoom_in").trigger()


def raise_in_plot_click(app, monkeypatch):
    app.window.plot.pointer.on_click = raise_error
    app.click_plot(2, 2)


def raise_in_task(app, monkeypatch):
    monkeypatch.setattr(studies.RepeatRunner, "run", raise_error)
    app.find_action("repeat").trigger()
    app.click_button("run_repeat")
    assert "injected" in app.window.studies.pages["repeat"].message.text()


def raise_in_worker(app, monkeypatch):
    monkeypatch.setattr(Trainer, "advance_for", raise_error)
    app.session.change_settings(rate=2.0)


def raise_in_thread(app, monkeypatch):
    threading.Thread(target=raise_error).start()


@pytest.mark.parametrize(
    "cause",
    [
        raise_in_slot,
        raise_in_paint,
        raise_in_plot_click,
        raise_in_task,
        raise_in_worker,
        raise_in_thread,
    ],
)
def test_exception_dialog_copies_details_and_saves(app, cause, monkeypatch, answers, tmp_path):
    cause(app, monkeypatch)
    app.wait_until(lambda: find_dialogs(app))
    (dialog,) = find_dialogs(app)
    dialog.copy.click()
    assert "ZeroDivisionError: injected" in QGuiApplication.clipboard().text()
    answers.file = tmp_path / "rescued.perceptron"
    dialog.save.click()
    app.wait_until(lambda: "is saved" in dialog.note.text())
    assert load_experiment(answers.file).run.update_count == 7


def test_repeated_exception_is_reported_once(app):
    ticks, timer = [], QTimer()
    for slot in (lambda: ticks.append(1), raise_error, lambda: [][0]):
        timer.timeout.connect(slot)
    timer.start(0)
    app.wait_until(lambda: len(ticks) > 20)
    (dialog,) = find_dialogs(app)
    details = dialog.text.toPlainText()
    assert (details.count("ZeroDivisionError:"), details.count("IndexError:")) == (1, 1)
    dialog.reject()
    app.wait_until(lambda: "again" in app.message)
    timer.stop()
    assert find_dialogs(app) == []


def test_failed_analysis_is_shown(launch, monkeypatch):
    def fail_analysis(*_arguments):
        raise InputError("solver exited")

    monkeypatch.setattr(analyses, "analyze_separability", fail_analysis)
    app = launch("lihang")
    app.open_tab("convergence")
    assert app.message == "solver exited"
