"""Standard streams, file names and the language, as each operating system provides them."""

import ctypes
import errno
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from perceptron_gui import i18n
from perceptron_gui.cli.main import main

COMMAND = [sys.executable, "-c", "from perceptron_gui.cli.main import main; exit(main())"]
ROOT = Path(__file__).parents[2]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux file names or devices")


def run_cli(*arguments, stdout=subprocess.PIPE):
    return subprocess.run(
        [*COMMAND, *arguments], cwd=ROOT, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8"
    )


@linux_only
def test_file_name_that_is_not_utf8(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.csv")
    result = run_cli("train", path)
    assert result.returncode == 2
    assert r"caf\udce9.csv" in result.stderr

    path.write_text("a,b,y\n3,3,1\n4,3,1\n1,1,-1\n")
    outputs = ["--save", path.with_suffix(".perceptron"), "--plot", tmp_path / "plot.png"]
    result = run_cli("train", path, "--json", *outputs)
    assert json.loads(result.stdout)["updates"] == 7


def test_closed_pipe_is_not_an_error():
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    with os.fdopen(write_descriptor, "wb") as pipe:
        result = run_cli("train", "lihang", stdout=pipe)
    assert (result.returncode, result.stderr) == (0, "")


def test_einval_from_a_closed_windows_pipe_is_not_an_error(tmp_path, capsys, monkeypatch):
    class ClosedPipe(io.FileIO):
        def write(self, data):
            if os.path.sameopenfile(self.fileno(), null_device.fileno()):
                return len(data)
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))

    with (
        Path(os.devnull).open("wb") as null_device,
        io.TextIOWrapper(io.BufferedWriter(ClosedPipe(tmp_path / "pipe", "w"))) as stream,
        monkeypatch.context() as patch,
    ):
        patch.setattr(sys, "stdout", stream)
        assert main(["train", "lihang"]) == 0
    assert capsys.readouterr().err == ""


@linux_only
def test_full_standard_output_is_reported():
    with Path("/dev/full").open("wb") as device:
        result = run_cli("train", "lihang", stdout=device)
    assert (result.returncode, result.stderr) == (
        2,
        "perceptron-cli: Cannot write to standard output: No space left on device.\n",
    )


@pytest.mark.parametrize(
    ("language_id", "variables", "expected"),
    [(0x0804, {}, "zh_CN"), (0x0409, {}, "en"), (0, {}, "en"), (0x0804, {"LANG": "en_US"}, "en")],
)
def test_windows_display_language_is_the_default(monkeypatch, language_id, variables, expected):
    windll = Mock(**{"kernel32.GetUserDefaultUILanguage.return_value": language_id})
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", variables)
        patch.setattr(ctypes, "windll", windll, raising=False)
        patch.setattr(sys, "platform", "win32")
        language = i18n.get_environment_language()
    assert language == expected
