import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings, QThread, QTimer
from PySide6.QtWidgets import QFileDialog, QMessageBox
from shiboken6 import isValid

from perceptron_gui.i18n import set_language
from perceptron_gui.ui.app.application import open_window
from perceptron_gui.ui.app.garbage import collect_only_on_this_thread
from perceptron_gui.ui.app.language import translate_application
from perceptron_gui.ui.app.main_window import list_main_windows
from perceptron_gui.ui.state import analyses, playhead
from perceptron_gui.ui.widgets import throttle
from tests.ui.driver import Driver


@pytest.fixture(autouse=True)
def isolated_preferences(tmp_path):
    QSettings.setPath(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "config")
    )


@pytest.fixture(autouse=True)
def ui_thread_collector(qapp):
    collect_only_on_this_thread()


@pytest.fixture
def answers(monkeypatch):
    """The user's answers to file dialogs and questions."""

    class Answers:
        file = ""
        experiment = None
        """Where an experiment is saved, if not in `file`."""
        button = QMessageBox.StandardButton.Discard
        question_count = 0

    def answer_question(*_arguments):
        Answers.question_count += 1
        return Answers.button

    def get_save_file_name(_parent, _title, suggested, _filters):
        return str((suggested.endswith(".perceptron") and Answers.experiment) or Answers.file), ""

    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_arguments: (str(Answers.file), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", get_save_file_name)
    monkeypatch.setattr(QMessageBox, "question", answer_question)
    return Answers


@pytest.fixture
def launch(qtbot, answers, monkeypatch):
    monkeypatch.setattr(playhead, "TRANSITION_SECONDS", 0.02)
    monkeypatch.setattr(playhead, "PHASE_SECONDS", 0.02)
    monkeypatch.setattr(throttle, "MIN_INTERVAL_MS", 1)
    monkeypatch.setattr(throttle, "MAX_INTERVAL_MS", 1)
    monkeypatch.setattr(analyses, "MIN_COOLDOWN_MS", 1)
    monkeypatch.setattr(analyses, "COOLDOWN_RATIO", 0)
    windows = []  # held until they are closed

    def drop_deleted_windows():
        windows[:] = filter(isValid, windows)

    def start(*arguments, waits=True):
        windows.append(open_window([str(argument) for argument in arguments]))
        driver = Driver(windows[-1], qtbot)
        windows[-1].destroyed.connect(lambda: QTimer.singleShot(0, drop_deleted_windows))
        if waits:
            driver.wait_until_idle()
        return driver

    yield start
    answers.button = QMessageBox.StandardButton.Discard
    for window in list_main_windows():
        window.close()
        assert not any(thread.isRunning() for thread in window.findChildren(QThread))
        window.deleteLater()
    # Now, and on this thread: the collector could free a window from the next one's worker.
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    set_language("en")
    translate_application()
