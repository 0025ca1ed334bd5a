"""Whatever the disk does, what was saved before is kept and the message names the cause."""

import errno
import io
import itertools
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from perceptron_gui.data.settings import DataSettings
from perceptron_gui.errors import InputError
from perceptron_gui.experiment.experiment import Experiment
from perceptron_gui.experiment.settings import Settings
from perceptron_gui.io.tabular import read_dataset, write_csv
from perceptron_gui.storage.experiment_file import SavedExperiment, load_experiment, save_experiment

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")
EXPERIMENT, PROBLEM = Experiment(Settings("separable", samples=1000)).prepare()
ORIGINAL = b"saved before"
NOBODY = 65534


def save(path, progress=lambda fraction: None):
    save_experiment(SavedExperiment(EXPERIMENT, None, 0), path, progress)


def export(path, progress=lambda fraction: None):
    write_csv(PROBLEM.dataset, path, progress)


def save_npy(path):
    with path.open("wb") as file:
        np.save(file, np.arange(3_000_000, dtype=np.uint8).reshape(-1, 3))


def read(path, progress):
    return read_dataset(DataSettings(str(path)), progress)


def load(path, progress):
    return load_experiment(path, progress).experiment.dataset


every_writer = pytest.mark.parametrize("write", [save, export])
every_reader = pytest.mark.parametrize(
    ("write", "reader"), [(save, load), (export, read), (save_npy, read)]
)


@pytest.fixture
def path():
    """Not under `tmp_path`, which only its owner can enter."""
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "work")
        path.write_bytes(ORIGINAL)
        yield path


def read_directory(directory):
    return {entry.name: entry.read_bytes() for entry in directory.iterdir()}


def raises_error(code):
    return pytest.raises(InputError, match=f"work: {os.strerror(code)}")


def raise_os_error(code):
    raise OSError(code, os.strerror(code))


@contextmanager
def not_as_root():
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)


@every_writer
def test_full_disk_keeps_the_original_file(write, path, tmp_path, monkeypatch):
    class Filling(io.FileIO):
        def write(self, data):
            return (
                raise_os_error(errno.ENOSPC)
                if self.tell() + len(data) > free_bytes
                else super().write(data)
            )

    write(tmp_path / "whole")
    size = (tmp_path / "whole").stat().st_size
    for free_bytes in (*range(0, size, size // 40), size - 1):
        with monkeypatch.context() as patch, raises_error(errno.ENOSPC):
            patch.setattr(Path, "open", lambda path, mode: io.BufferedWriter(Filling(path, mode)))
            write(path)
        assert read_directory(path.parent) == {"work": ORIGINAL}, free_bytes


@every_writer
def test_full_disk_at_sync_keeps_the_original_file(write, path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda file: raise_os_error(errno.ENOSPC))
    with raises_error(errno.ENOSPC):
        write(path)
    assert read_directory(path.parent) == {"work": ORIGINAL}


@posix
@every_writer
@pytest.mark.parametrize(
    ("directory", "file"), [(0o555, 0o666), (0o777, 0o444)], ids=["directory", "file"]
)
def test_read_only_target_is_not_replaced(write, path, directory, file):
    path.chmod(file)
    path.parent.chmod(directory)
    with not_as_root(), raises_error(errno.EACCES):
        write(path)
    assert read_directory(path.parent) == {"work": ORIGINAL}


@posix
@every_writer
def test_deleted_output_directory_raises(write, path):
    for _ in ("during", "before"):
        with raises_error(errno.ENOENT):
            write(path, lambda fraction: shutil.rmtree(path.parent, ignore_errors=True))


@posix
def test_deleted_working_directory_is_handled(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    shutil.rmtree(path.parent)
    with raises_error(errno.ENOENT):
        save(Path("work"))


@posix
def test_pipe_is_rejected_without_blocking(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    for use in (save, load_experiment):
        with pytest.raises(InputError, match=r"not a file|not a regular file"):
            use(pipe)
    assert pipe.is_fifo()


def test_kill_during_save_keeps_the_original_file(path):
    script = """
import pathlib, sys
from tests.io.test_disk_faults import save
save(pathlib.Path(sys.argv[1]), lambda fraction: fraction > 0.5 and input("halfway\\n"))
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    root = Path(__file__).parents[1]
    with subprocess.Popen([sys.executable, "-c", script, path], cwd=root, **pipes) as saver:
        assert saver.stdout.readline() == "halfway\n"
        saver.kill()
        saver.wait()
    assert path.read_bytes() == ORIGINAL
    save(path)
    assert len(load_experiment(path).experiment.dataset.x) == 1000


@posix
@every_reader
def test_file_deleted_during_read_is_read_completely(write, reader, path):
    write(path)
    expected = reader(path, lambda fraction: None)
    assert (reader(path, lambda fraction: path.unlink(missing_ok=True)).x == expected.x).all()
    with raises_error(errno.ENOENT):
        reader(path, lambda fraction: None)


@every_reader
def test_file_truncated_during_read_raises(write, reader, path):
    write(path)
    half = path.read_bytes().index(b"\n", path.stat().st_size // 2) + 1
    with pytest.raises(InputError, match="changed while it was being read"):
        reader(path, lambda fraction: os.truncate(path, half))


@every_reader
def test_io_error_during_read_raises(write, reader, path, monkeypatch):
    class Unplugged(io.FileIO):
        def readinto(self, buffer):
            return raise_os_error(errno.EIO) if begun else super().readinto(buffer)

    write(path)
    begun = []
    monkeypatch.setattr(Path, "open", lambda path, mode: io.BufferedReader(Unplugged(path), 512))
    with raises_error(errno.EIO):
        reader(path, begun.append)


@pytest.fixture
def lock_file(path, monkeypatch):
    """Make `Path.open` or `Path.replace` fail on `path`, as a Windows sharing violation does."""
    monkeypatch.setattr(time, "sleep", lambda seconds: None)

    def lock(method_name, failure_count):
        method, attempts = getattr(Path, method_name), itertools.count()

        def call_method(*arguments):
            if path.resolve() in arguments and next(attempts) < failure_count:
                raise_os_error(errno.EACCES)
            return method(*arguments)

        monkeypatch.setattr(Path, method_name, call_method)

    return lock


@every_writer
@pytest.mark.parametrize("method_name", ["open", "replace"])
def test_transient_lock_is_retried(write, path, lock_file, monkeypatch, method_name):
    lock_file(method_name, failure_count=3)
    write(path)
    monkeypatch.undo()
    assert list(read_directory(path.parent)) == ["work"]
    assert path.stat().st_size > 1000


@pytest.mark.parametrize("method_name", ["open", "replace"])
def test_persistent_lock_names_its_cause(path, lock_file, monkeypatch, method_name):
    lock_file(method_name, failure_count=math.inf)
    with pytest.raises(InputError, match="such as Excel, may have it open"):
        export(path)
    monkeypatch.undo()
    assert read_directory(path.parent) == {"work": ORIGINAL}
