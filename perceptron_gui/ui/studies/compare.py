"""The page that shows pinned runs together."""

from matplotlib.figure import Figure

from perceptron_gui.analysis.pins import Pin
from perceptron_gui.figures.studies import draw_pins
from perceptron_gui.figures.theme import Theme
from perceptron_gui.i18n import _
from perceptron_gui.presenters.comparison import build_pin_table
from perceptron_gui.ui.actions.registry import create_action
from perceptron_gui.ui.state.session import Session
from perceptron_gui.ui.state.studies import PinStudy
from perceptron_gui.ui.studies.page import StudyPage
from perceptron_gui.ui.widgets.appearance import get_system_theme
from perceptron_gui.ui.widgets.factories import make_text_button
from perceptron_gui.ui.widgets.layouts import make_row
from perceptron_gui.ui.widgets.table_view import TextTableView


class ComparePage(StudyPage):
    name = "compare"

    def __init__(self, session: Session, study: PinStudy) -> None:
        super().__init__(session, study, _("Pin a run, change a setting, and pin the next."))
        self._study, self.store = study, study.store
        self._shown: list[Pin] = []
        pin = create_action(self, "pin", self.pin_run)
        unpin = create_action(self, "unpin", study.remove_last_pin)
        buttons = make_row(make_text_button(pin), make_text_button(unpin), None)
        self.main_layout.insertLayout(0, buttons)
        self.table = TextTableView(get_system_theme(), _("Pinned runs"))
        self.table.hide()
        self.main_layout.insertWidget(2, self.table)
        self.store.changed.connect(self._show_pins)
        self._show_pins()

    @property
    def pins(self) -> list[Pin]:
        """The pins whose learning curves are ready."""
        return [pin for pin in self.store.results.pins if pin.curves]

    def pin_run(self) -> None:
        if snapshot := self.session.playhead.snapshot:
            self.message.clear()
            self._study.add_pin(snapshot)

    def draw(self, figure: Figure, theme: Theme) -> None:
        if self.pins:
            draw_pins(figure, self.pins, theme)

    def _show_pins(self) -> None:
        if self._shown != self.pins:
            self._shown = self.pins
            self.table.show_table(build_pin_table(self._shown))
            self.table.setVisible(bool(self._shown))
            self.table.fit_height()
            self.redraw()
        if not self.session.is_closed:
            self._study.complete_next_pin()
