"""Upgrade the document of an earlier format version to the current one."""

from perceptron_gui.storage.archive import Fields


def migrate_document(document: Fields) -> Fields:
    """Return `document` in the current format. It is modified in place."""
    if document["version"] == 1:
        _migrate_from_version_1(document)
    return document


def _migrate_from_version_1(document: Fields) -> None:
    for dataset in filter(None, (document["data"], document["test"])):
        dataset["source_format"] = {}
    run = document["run"]
    if "kernel" in run:  # a perceptron, not a network
        run["legacy"] = True
    for outcome in filter(None, run["outcomes"]):
        outcome["mean_visits"] = None
    document |= {"version": 2, "aliases": {}, "studies": {"pins": [], "repeats": [], "sweeps": []}}
