"""Python collects garbage on whichever thread happens to allocate, and Qt crashes if its objects
are freed on any but their own. So collecting is left to a timer on the UI thread.
"""

import gc
import sys
from functools import cache

from PySide6.QtCore import QCoreApplication, QTimer

INTERVAL_MS = 100
THRESHOLDS = (2000, 4, 2)
"""The `gc.get_count()` at which each generation is collected."""

_windows: list[object] = []


def keep_alive(window: object) -> None:
    """Hold a reference to the parentless `window`, and release the previous one."""
    _windows[:] = [window]


class Collector(QTimer):
    _module_count = 0

    def collect(self) -> None:
        if len(sys.modules) > self._module_count + 20:
            # A library has been loaded. Freezing it keeps every later collection short.
            self._module_count = len(sys.modules)
            gc.freeze()
        counts = gc.get_count()
        if due := [index for index, count in enumerate(counts) if count >= THRESHOLDS[index]]:
            gc.collect(due[-1])


def collect_all() -> None:
    """Collect the frozen objects too, such as the first window. This is slow."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


@cache
def collect_only_on_this_thread() -> None:
    gc.disable()
    timer = Collector(QCoreApplication.instance(), interval=INTERVAL_MS)
    timer.timeout.connect(timer.collect)
    timer.start()
