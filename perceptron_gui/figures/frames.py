"""Select the updates that a strip or an animation draws."""

import re
import unicodedata
from dataclasses import replace

import numpy as np

from perceptron_gui.errors import InputError
from perceptron_gui.experiment.run import Snapshot
from perceptron_gui.figures.scene import Scene
from perceptron_gui.i18n import _

MAX_STRIP_UPDATES = 16


def space_evenly(last: int, max_count: int) -> list[int]:
    """Return up to `max_count` evenly spaced integers from 0 to `last` inclusive."""
    return [round(x) for x in np.linspace(0, last, min(max_count, last + 1)).tolist()]


def parse_updates(text: str, last_update: int) -> list[int]:
    """
    >>> parse_updates("0, 2, 5-7", 7)
    [0, 2, 5, 6, 7]
    """
    text = re.sub(r"\s*[-–−]\s*", "-", unicodedata.normalize("NFKC", text))
    updates: list[int] = []
    for token in re.findall(r"[^\s,、;]+", text) or [""]:
        match = re.fullmatch(r"(\d{1,18})(?:-(\d{1,18}))?", token)
        if not match or (low := int(match[1])) > (high := int(match[2] or low)):
            raise InputError(_("Type the numbers of the updates, such as 0, 2, 5-7."))
        if high > last_update:
            message = _("The run has reached update {last}, so there is no update {update}.")
            raise InputError(message.format(last=last_update, update=high))
        if len(updates) + high - low >= MAX_STRIP_UPDATES:
            message = _("A strip has at most {limit} updates.")
            raise InputError(message.format(limit=MAX_STRIP_UPDATES))
        updates += range(low, high + 1)
    return updates


def replace_snapshot(scene: Scene, snapshot: Snapshot) -> Scene:
    """Return `scene` at `snapshot`, with no transition, update in progress or highlight."""
    return replace(
        scene,
        snapshot=snapshot,
        previous_snapshot=None,
        transition_progress=1.0,
        upcoming=None,
        phase_progress=1.0,
        highlight="",
    )
