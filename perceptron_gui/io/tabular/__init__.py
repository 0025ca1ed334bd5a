"""Data files: `readers` parse a file into a `Table`, and `assembly` makes that a `Dataset`.

`inference` decides what the file leaves unsaid: header, decimal mark, label and features.
The parsers and detectors are slow to import, so import this package only to open a file.
"""

from pathlib import Path

from perceptron_gui.concurrency import scale_progress
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.settings import DataSettings
from perceptron_gui.errors import Progress, ignore_progress
from perceptron_gui.io.tabular.assembly import assemble_dataset
from perceptron_gui.io.tabular.export import write_csv
from perceptron_gui.io.tabular.readers import check_format_options, read_table
from perceptron_gui.io.tabular.second_file import read_rows_to_predict, read_test_rows
from perceptron_gui.io.tabular.source_format import DetectedFormat

__all__ = ["read_dataset", "read_rows_to_predict", "read_test_rows", "write_csv"]


def read_dataset(settings: DataSettings, progress: Progress = ignore_progress) -> Dataset:
    """Read the file `settings.data`, with the requested features and all classes."""
    path = Path(settings.data)
    table = read_table(path, settings, DetectedFormat(), scale_progress(progress, 0, 0.9))
    if settings.test is None:  # otherwise an option may be meant for the test file
        check_format_options(settings, table.source_format, path.name)
    return assemble_dataset(path.name, table, settings, scale_progress(progress, 0.9, 1))
