"""The `.perceptron` file: data, settings, the recorded run, the update shown, and studies."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from perceptron_gui.analysis.study_results import StudyResults
from perceptron_gui.data.settings import TEST_FILE_OPTIONS
from perceptron_gui.errors import InputError, Progress, ignore_progress
from perceptron_gui.experiment.experiment import Experiment
from perceptron_gui.experiment.run import Run
from perceptron_gui.i18n import _
from perceptron_gui.io.containers import open_zip, require
from perceptron_gui.io.reading import open_for_reading
from perceptron_gui.storage.archive import (
    Arrays,
    Fields,
    read_arrays,
    read_document,
    write_archive,
)
from perceptron_gui.storage.experiments import pack_experiment, unpack_experiment
from perceptron_gui.storage.migrations import migrate_document
from perceptron_gui.storage.studies import pack_studies, unpack_studies

FORMAT = "perceptron-lab"
VERSION = 2

_CORRUPTION_ERRORS = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)


class SavedExperiment(NamedTuple):
    experiment: Experiment
    run: Run | None
    """None if it has not been trained."""
    shown_update: int
    studies: StudyResults = StudyResults()

    def with_options(self, options: dict[str, Any]) -> SavedExperiment:
        settings = self.experiment.settings
        replace(settings.with_changes(**options), **options).check_applicability(options)
        if "test" in options:  # the saved sheet and column mapping describe another file
            options = dict.fromkeys(TEST_FILE_OPTIONS) | options
        if replace(settings, **options) == settings:
            return self
        return SavedExperiment(self.experiment.with_changes(**options), None, 0, self.studies)


def save_experiment(
    saved: SavedExperiment, path: Path, progress: Progress = ignore_progress
) -> None:
    arrays: Arrays = {}
    document = {
        "format": FORMAT,
        "version": VERSION,
        **pack_experiment(saved.experiment, saved.run, arrays),
        "shown": saved.shown_update,
        "studies": pack_studies(saved.studies, arrays),
        "aliases": _remove_duplicates(arrays),
    }
    write_archive(path, document, arrays, progress)


def _remove_duplicates(arrays: Arrays) -> dict[str, str]:
    """Keep one name for each array object; return the kept name for each removed one."""
    first_names = {id(array): name for name, array in reversed(arrays.items())}
    aliases = {name: first_names[id(array)] for name, array in arrays.items()}
    aliases = {alias: name for alias, name in aliases.items() if alias != name}
    for alias in aliases:
        del arrays[alias]
    return aliases


def load_experiment(path: Path, progress: Progress = ignore_progress) -> SavedExperiment:
    with open_for_reading(path) as file:
        try:
            with open_zip(file) as zipped:
                document = read_document(zipped)
                require(document["format"] == FORMAT)
                if document["version"] <= VERSION:
                    return _unpack_document(
                        migrate_document(document), read_arrays(zipped, progress)
                    )
        except _CORRUPTION_ERRORS as error:
            message = _("{name} is damaged, or is not an experiment saved by Perceptron Lab.")
            raise InputError(message.format(name=path.name)) from error
    message = _("{name} was saved by a newer Perceptron Lab. Update this one to open it.")
    raise InputError(message.format(name=path.name))


@np.errstate(over="raise", invalid="raise")
def _unpack_document(document: Fields, arrays: Arrays) -> SavedExperiment:
    arrays |= {alias: arrays[name] for alias, name in document["aliases"].items()}
    experiment, run = unpack_experiment(document, arrays)
    require(document["shown"] in range(run.update_count + 1))
    studies = unpack_studies(document["studies"], arrays)
    return SavedExperiment(experiment, run, int(document["shown"]), studies)
