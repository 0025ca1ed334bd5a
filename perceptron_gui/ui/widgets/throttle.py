"""Limits the redraw rate of the side views."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

MIN_INTERVAL_MS, MAX_INTERVAL_MS = 80, 300


class Throttle(QObject):
    """Calls `callback` at once, then waits longer than it took. The last request is never lost."""

    def __init__(self, callback: Callable[[], None], parent: QObject) -> None:
        super().__init__(parent)
        self._callback = callback
        self._is_pending = False
        self._cooldown = QTimer(self, singleShot=True)
        self._cooldown.timeout.connect(self._run_pending)

    def request(self) -> None:
        self._is_pending = True
        if not self._cooldown.isActive():
            self._run_pending()

    def _run_pending(self) -> None:
        if self._is_pending:
            self._is_pending, start_time = False, time.perf_counter()
            self._cooldown.start(MIN_INTERVAL_MS)
            self._callback()
            elapsed_ms = 1000 * (time.perf_counter() - start_time)
            self._cooldown.start(min(MAX_INTERVAL_MS, MIN_INTERVAL_MS + round(4 * elapsed_ms)))
