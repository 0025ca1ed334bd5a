"""Find the interpreter that .python-version names, or get it through uv. Runs on Python 3.9."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VERSION = (ROOT / ".python-version").read_text().strip()

# Prints the base interpreter's path, which is neither a shim nor inside a virtual environment.
# Some dependencies have no wheel for a free-threaded build, or for 32-bit or ARM Windows.
PROBE = f"""
import json, sys, sysconfig
if (
    sysconfig.get_python_version() == "{VERSION}"
    and not sysconfig.get_config_var("Py_GIL_DISABLED")
    and sysconfig.get_platform() not in ("win32", "win-arm64")
):
    print(json.dumps(sys._base_executable))
"""


def probe_interpreter(*command: str | Path, show_errors: bool = False) -> Path | None:
    """Return the base interpreter that `command` starts, or None if it fails or does not match."""
    try:
        output = subprocess.check_output(
            [*command, "-I", "-c", PROBE],
            # A pyenv shim starts only the selected version, and the caller's shim may have set it.
            env={**os.environ, "PYENV_VERSION": VERSION},
            stdin=subprocess.DEVNULL,
            stderr=None if show_errors else subprocess.DEVNULL,
        )
        return Path(json.loads(output))
    except (OSError, subprocess.CalledProcessError, ValueError):
        return None


def find_interpreter() -> Path | None:
    """Return an installed interpreter of `VERSION`, or None."""
    return next(filter(None, (probe_interpreter(*command) for command in _list_commands())), None)


def _list_commands() -> Iterator[list[str]]:
    yield [sys.executable]
    # Every match on PATH is tried, because the first may be a shim for a missing version.
    for name in (f"python{VERSION}", "python3", "python"):
        for directory in os.get_exec_path():
            if path := shutil.which(name, path=directory):
                yield [path]
    if launcher := shutil.which("py"):
        yield [launcher, f"-{VERSION}"]


def download_interpreter(uv: str | Path) -> Path:
    """Return an interpreter that `uv` manages, downloading it if needed. Exit if that fails."""
    request = f"cpython-{VERSION}-windows-x86_64-none" if os.name == "nt" else VERSION
    command = uv, "run", "--no-project", "--python", request, "python"
    return probe_interpreter(*command, show_errors=True) or sys.exit(
        f"Perceptron Lab needs Python {VERSION}, which is not installed, and uv could not download "
        f"it. Install Python {VERSION} from python.org, or set UV_PYTHON_INSTALL_MIRROR to a "
        "reachable mirror, and run this command again."
    )
