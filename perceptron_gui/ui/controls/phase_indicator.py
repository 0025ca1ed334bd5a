"""The names of an update's four phases, with the current one marked."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_gui.i18n import _
from perceptron_gui.presenters.explanation.phases import PHASE_TITLES, Phase
from perceptron_gui.ui.state.scene_model import SceneModel
from perceptron_gui.ui.widgets.factories import make_label
from perceptron_gui.ui.widgets.layouts import make_row


class PhaseIndicator(QWidget):
    def __init__(self, scene_model: SceneModel) -> None:
        super().__init__()
        self.setObjectName("phases")
        self.setAccessibleName(_("Phase"))
        self._scene_model = scene_model
        self._labels = {
            phase: make_label(_(title), role="phase") for phase, title in PHASE_TITLES.items()
        }
        self.setLayout(make_row(*self._labels.values(), spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._show_phase(None)
        scene_model.changed.connect(self._show_scene)

    def _show_scene(self) -> None:
        if scene := self._scene_model.scene:
            playhead = self._scene_model.session.playhead
            self.setVisible(not (scene.snapshot.model.layers or playhead.is_at_end))
            self._show_phase(None if playhead.is_too_fast_to_read else scene.phase)

    def _show_phase(self, current: Phase | None) -> None:
        for phase, label in self._labels.items():
            label.setEnabled(phase is current)
        self.setAccessibleDescription("" if current is None else _(PHASE_TITLES[current]))
