"""Process-wide settings, and errors that precede the window."""

import ctypes
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QThread, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QPlainTextEdit

from perceptron_gui.cli.main import main
from perceptron_gui.concurrency import map_in_parallel
from perceptron_gui.errors import ignore_progress
from perceptron_gui.ui.app import application as app_module
from perceptron_gui.ui.state.tasks import Task

ROOT = Path(__file__).parents[2]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs glibc or X11")


def measure_stack_size(_argument=None):
    """Return the calling thread's stack size in bytes."""
    libc, attributes, size = ctypes.CDLL(None), (ctypes.c_long * 32)(), ctypes.c_size_t()
    assert libc.pthread_getattr_np(ctypes.c_ulong(threading.get_ident()), attributes) == 0
    libc.pthread_attr_getstacksize(attributes, ctypes.byref(size))
    libc.pthread_attr_destroy(attributes)
    return size.value


def test_every_qt_thread_has_a_16_mib_stack(launch):
    app = launch("lihang")
    task = Task(ignore_progress, app.window)
    threads = app.window.findChildren(QThread)
    assert {task, app.session.training.worker_thread} <= set(threads)
    assert {thread.stackSize() for thread in threads} == {16 * 2**20}


@linux_only
@pytest.mark.parametrize("interface", ["window", "command line"])
def test_python_threads_have_a_16_mib_stack(launch, interface):
    threading.stack_size(512 * 2**10)
    if interface == "window":
        launch("lihang")
    else:
        main(["train", "lihang"])
    assert min(map_in_parallel(measure_stack_size, range(4))) >= 16 * 2**20


def test_switch_interval_is_a_whole_millisecond_on_windows(launch, monkeypatch):
    get_switch_interval = app_module.get_switch_interval
    monkeypatch.setattr(app_module, "get_switch_interval", lambda _: get_switch_interval("win32"))
    launch("lihang")
    assert round(sys.getswitchinterval() * 1e6) // 1000 == 1  # as CPython converts it on Windows


def run_without_streams(monkeypatch, arguments):
    """Return the exit status and the text of the dialog that `arguments` produce."""
    texts = []

    def read_dialog():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            texts.append((dialog.text(), dialog.textFormat()))
        else:
            texts.append((dialog.findChild(QPlainTextEdit).toPlainText(), Qt.TextFormat.PlainText))
        dialog.reject()

    timer = QTimer(singleShot=True)
    timer.timeout.connect(read_dialog)
    timer.start()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        with pytest.raises(SystemExit) as exit_info:
            app_module.open_window(arguments)
    timer.stop()
    ((text, text_format),) = texts
    assert text_format == Qt.TextFormat.PlainText
    return exit_info.value.code, text


@pytest.mark.parametrize(
    ("arguments", "expected_status", "expected_text"),
    [
        (["--unknown=<b>"], 2, "unrecognized arguments: --unknown=<b>"),
        (["lihang", "--rate", "0"], 2, "--rate"),
        (["--help"], 0, "--max-epochs"),
    ],
)
def test_parser_output_is_shown_in_a_dialog_without_standard_streams(
    monkeypatch, arguments, expected_status, expected_text
):
    status, text = run_without_streams(monkeypatch, arguments)
    assert status == expected_status
    assert expected_text in text


@linux_only
def test_missing_display_exits_with_a_message():
    removed = {"DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM"}
    environment = {name: value for name, value in os.environ.items() if name not in removed}
    result = subprocess.run(
        [sys.executable, ROOT / "main.py"], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert "could not connect to a display" in result.stderr.splitlines()[-1]
