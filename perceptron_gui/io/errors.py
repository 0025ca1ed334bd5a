"""Reading errors that the window tells apart, to decide which dialog can resolve them."""

from perceptron_gui.data.settings import DataSettings
from perceptron_gui.errors import InputError


class InapplicableOptionError(InputError):
    """An option does not apply to the file's format, so no dialog offers it."""


class TestSetError(InputError):
    """The test set cannot be read. The training file is not at fault. `settings` name both."""

    def __init__(self, message: str, settings: DataSettings, *options: str) -> None:
        super().__init__(message, *options)
        self.settings = settings
