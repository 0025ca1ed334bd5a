"""The size and format of an exported image."""

from dataclasses import dataclass
from pathlib import Path

from perceptron_gui.errors import InputError
from perceptron_gui.i18n import N_, _
from perceptron_gui.options import FloatRange, IntegerRange, declare_option, validate_options

FORMATS = ("png", "svg", "pdf")
MAX_PIXELS = 100_000_000
MIN_DPI = 50
_INCHES = FloatRange(3, 40, step=0.5)


@dataclass(frozen=True)
class ExportSize:
    width: float = declare_option(7.0, _INCHES, N_("Width"), N_("The image width in inches."))
    height: float = declare_option(6.0, _INCHES, N_("Height"), N_("The image height in inches."))
    dpi: int = declare_option(
        200, IntegerRange(MIN_DPI, 1200), N_("Resolution"), N_("Dots per inch.")
    )

    def __post_init__(self) -> None:
        validate_options(self)
        self.check_size()

    def check_size(self, copies: int = 1) -> None:
        if copies * self.pixels[0] * self.pixels[1] > MAX_PIXELS:
            message = _(
                "An image can have at most {limit:,} pixels. Reduce its size or resolution."
            )
            raise InputError(message.format(limit=MAX_PIXELS), "dpi")

    @property
    def pixels(self) -> tuple[int, int]:
        return round(self.width * self.dpi), round(self.height * self.dpi)


def get_image_format(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        message = _("An image file name must end in .png, .svg or .pdf; got {name}.")
        raise InputError(message.format(name=path.name))
    return suffix
