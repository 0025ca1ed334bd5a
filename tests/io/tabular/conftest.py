import pytest

from perceptron_gui.data.settings import DataSettings
from perceptron_gui.io.tabular import read_dataset


@pytest.fixture
def file(tmp_path):
    def write(content, name="table.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(file):
    def read(content, **choices):
        path = file(content) if isinstance(content, str | bytes) else content
        return read_dataset(DataSettings(data=str(path), **choices))

    return read
