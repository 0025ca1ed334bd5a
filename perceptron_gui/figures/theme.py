"""One color-blind-safe palette, after Okabe and Ito, for the window and every figure."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    paper: str
    panel: str
    ink: str
    muted: str
    line: str
    grid: str
    positive: str
    negative: str
    mistake: str
    current: str
    kept: str
    """The color of the pocket or averaged weights, and of the selection."""
    weight: str
    """The color of the vector w, on the plot and in formulas."""
    classes: tuple[str, ...]
    """For more than two classes, which also differ in marker."""

    def get_class_style(self, index: int) -> tuple[str, str]:
        """Return the color and the marker of class `index`."""
        cycle, color_index = divmod(index, len(self.classes))
        return self.classes[color_index], MARKERS[(index + cycle) % len(MARKERS)]

    def get_symbol_color(self, symbol: str) -> str:
        """Return the color that a symbol shares with its object: w, the sample, or the boundary."""
        return {"w": self.weight, "x": self.current}.get(symbol, self.ink)


MARKERS = "os^DvP<X>pdh"

LIGHT = Theme(
    paper="#ffffff",
    panel="#f4f5f7",
    ink="#1b1f27",
    muted="#5d6675",
    line="#c8cdd6",
    grid="#e9ebef",
    positive="#0072b2",
    negative="#e08a00",
    mistake="#b5226b",
    current="#008a63",
    kept="#8c510a",
    weight="#6f3fc4",
    classes=(
        *("#0072b2", "#e08a00", "#009e73", "#cc79a7", "#56b4e9"),
        *("#d55e00", "#332288", "#999933", "#882255", "#777777"),
        *("#6b3e12", "#7ccb2e"),
    ),
)
DARK = Theme(
    paper="#16191f",
    panel="#21252d",
    ink="#eceff4",
    muted="#a0a9b8",
    line="#454c59",
    grid="#272c35",
    positive="#56b4e9",
    negative="#f0a830",
    mistake="#ff7ab8",
    current="#3ddba6",
    kept="#e8d9a8",
    weight="#b99cff",
    classes=(
        *("#56b4e9", "#f0a830", "#22c195", "#e79ac4", "#3f83d8"),
        *("#f2702a", "#a596ff", "#f0e442", "#d4588f", "#bbbbbb"),
        *("#a8784a", "#9be15d"),
    ),
)
