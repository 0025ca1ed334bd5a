"""Exceptions for invalid input and cancellation, and the progress callback."""

from collections.abc import Callable


class InputError(ValueError):
    """Invalid input, with a translated message for both the window and the command line.

    `options` names the settings to correct; the command line shows them as flags.
    """

    def __init__(self, message: str, *options: str) -> None:
        super().__init__(message)
        self.options = options


class Cancelled(Exception):
    """The user cancelled a background task."""


type Progress = Callable[[float], None]
"""Receives the completed fraction, from 0 to 1, and raises `Cancelled` to abort the task."""


def ignore_progress(fraction: float) -> None:
    """The default `Progress` callback, which does nothing."""
