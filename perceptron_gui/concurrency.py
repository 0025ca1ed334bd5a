"""Thread pool helpers, and progress reporting for multi-stage tasks."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from perceptron_gui.errors import Progress

THREAD_COUNT = min(os.cpu_count() or 1, 4)
STACK_SIZE_BYTES = 16 * 2**20
"""For every thread that can compile: LLVM can overflow the 512 KiB default of macOS."""


def set_thread_stack_size() -> None:
    """Apply `STACK_SIZE_BYTES` to every Python thread that this process starts from now on."""
    threading.stack_size(STACK_SIZE_BYTES)


def scale_progress(progress: Progress, start: float, end: float) -> Progress:
    """Return a callback that maps fractions in [0, 1] to [`start`, `end`] of `progress`."""
    return lambda fraction: progress(start + (end - start) * fraction)


def map_in_parallel[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Yield `function(item)` in order, with at most `THREAD_COUNT` + 1 calls pending."""
    with ThreadPoolExecutor(THREAD_COUNT) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > THREAD_COUNT:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
