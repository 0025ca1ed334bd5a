"""How scripts/run.py and scripts/test.py select an interpreter. Nothing is downloaded."""

import ast
import importlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[1] / "scripts"
BASE_INTERPRETER = Path(sys._base_executable)
VERSION = "{}.{}".format(*sys.version_info)

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the mock programs are shell scripts")


@pytest.fixture
def environment(monkeypatch, tmp_path):
    """The `environment` script, in a project that requires the version that runs the tests."""
    (tmp_path / "scripts").mkdir()
    for name in ("environment.py", "interpreter.py"):
        (SCRIPTS / name).copy_into(tmp_path / "scripts")
    (tmp_path / ".python-version").write_text(f"{VERSION}\n")
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.syspath_prepend(tmp_path / "scripts")
    monkeypatch.setenv("PATH", os.pathsep.join(str(tmp_path / name) for name in ("shims", "bin")))
    monkeypatch.setattr(sys, "executable", str(write_other_python(tmp_path / "bin/python3")))
    yield importlib.import_module("environment")
    del sys.modules["environment"], sys.modules["interpreter"]


@pytest.fixture
def commands(monkeypatch):
    """Record the installation commands. Only `venv` runs, without pip."""
    recorded = []

    def check_call(command, **_options):
        recorded.append([str(argument) for argument in command])
        if "venv" in command:
            subprocess.run([*command, "--without-pip"], check=True)

    monkeypatch.setattr(subprocess, "check_call", check_call)
    return recorded


def write_program(path, source):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{source}\n")
    path.chmod(0o755)
    return path


def write_other_python(path):
    """Write an interpreter that reports version 3.9 to `-I -c SOURCE`."""
    patch = "import sysconfig; sysconfig.get_python_version = lambda: '3.9'"
    return write_program(path, f'exec "{BASE_INTERPRETER}" -c "{patch}\n$3"')


def test_other_versions_are_rejected(environment):
    assert environment.find_interpreter() is None


def test_failing_shim_is_skipped(environment, tmp_path):
    write_program(tmp_path / f"shims/python{VERSION}", "exit 127")
    write_program(tmp_path / f"bin/python{VERSION}", f'exec "{BASE_INTERPRETER}" "$@"')
    assert environment.find_interpreter() == BASE_INTERPRETER


def test_pyenv_shim_is_given_the_required_version(environment, tmp_path, monkeypatch):
    monkeypatch.setenv("PYENV_VERSION", "3.9")
    source = f'[ "$PYENV_VERSION" = {VERSION} ] && exec "{BASE_INTERPRETER}" "$@"'
    write_program(tmp_path / f"shims/python{VERSION}", source)
    assert environment.find_interpreter() == BASE_INTERPRETER


def test_environment_of_another_version_is_rebuilt_once(environment, commands, tmp_path):
    source = f'[ "$4" = {VERSION} ] && shift 5 && exec "{BASE_INTERPRETER}" "$@"'
    write_program(tmp_path / "bin/uv", source)
    write_other_python(environment.PYTHON)
    (stale_file := tmp_path / ".venv/stale").touch()
    environment._install_project("dev")
    assert not stale_file.exists()
    assert environment.probe_interpreter(environment.PYTHON)
    assert commands[1][-4:] == ["--only-binary", ":all:", "-e", ".[dev]"]
    commands.clear()
    environment._install_project("dev")
    assert commands == []


def test_failed_download_keeps_the_old_environment(environment, commands, tmp_path):
    write_program(tmp_path / "bin/uv", "exit 2")
    write_other_python(environment.PYTHON)
    with pytest.raises(SystemExit, match=f"Install Python {VERSION}"):
        environment._install_project("")
    assert environment.PYTHON.exists()
    assert commands == []


@pytest.mark.parametrize("name", ["environment", "interpreter", "run", "test"])
def test_scripts_parse_on_python_3_9(name):
    ast.parse((SCRIPTS / f"{name}.py").read_text("utf-8"), feature_version=(3, 9))
