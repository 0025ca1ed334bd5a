"""A message that floats above the plot's axes: an error, or the progress of a slow load."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from perceptron_gui.errors import InputError
from perceptron_gui.i18n import _
from perceptron_gui.ui.actions.registry import create_action
from perceptron_gui.ui.state.session import Session
from perceptron_gui.ui.widgets.factories import make_label, make_text_button, make_tool_button
from perceptron_gui.ui.widgets.layouts import make_row

BUSY_DELAY_MS = 400


class Banner(QFrame):
    def __init__(self, session: Session, anchor: QWidget) -> None:
        """It covers `anchor`, a bar above the plot, and extends downward if the text is long."""
        super().__init__(anchor.parentWidget())
        self.setObjectName("banner")
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self._session, self._anchor = session, anchor
        self.message = make_label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedSize(110, 10)
        self._cancel = make_text_button(create_action(self, "cancel", session.training.cancel))
        self._close = make_tool_button(create_action(self, "close", self.hide))
        items = (self.message, 1), self._bar, self._cancel, self._close
        self.setLayout(make_row(*items, spacing=10, margins=(12, 4, 6, 4)))
        self.hide()
        self._delay = QTimer(self, singleShot=True, interval=BUSY_DELAY_MS)
        self._delay.timeout.connect(self._show_busy)
        anchor.installEventFilter(self)
        session.error_occurred.connect(self.show_error)
        session.changed.connect(self._on_session_changed)
        session.training.progressed.connect(self._show_progress)

    def show_error(self, error: InputError) -> None:
        self._delay.stop()
        self._show_message(str(error), is_error=True)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._update_geometry()
        return False

    def _on_session_changed(self) -> None:
        is_busy = self.isVisible() and not self.property("error")
        if not self._session.training.pending:
            self._delay.stop()
            self.setVisible(self.isVisible() and not is_busy)
        elif not is_busy:
            self.hide()
            self._bar.setRange(0, 0)
            self._delay.start()

    def _show_busy(self) -> None:
        is_first = self._session.training.run is None
        text = _("Preparing… The first launch is slower.") if is_first else _("Loading…")
        self._show_message(text)
        self._cancel.setVisible(not is_first)

    def _show_progress(self, percent: int) -> None:
        self._bar.setRange(0, 100)
        self._bar.setValue(percent)

    def _show_message(self, text: str, is_error: bool = False) -> None:
        self.message.setText(text)
        self.setProperty("error", is_error)
        self.style().polish(self)
        self._bar.setVisible(not is_error)
        self._cancel.setVisible(not is_error)
        self._close.setVisible(is_error)
        self.show()
        self.raise_()
        self._update_geometry()

    def _update_geometry(self) -> None:
        width = self._anchor.width() - 12
        height = max(self.heightForWidth(width), self.minimumSizeHint().height())
        self.setGeometry(self._anchor.x() + 6, self._anchor.y() + 2, width, height)
