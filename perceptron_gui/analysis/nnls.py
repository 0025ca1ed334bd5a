"""SciPy's non-negative least squares. It holds the GIL, so long solves run in a subprocess."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from multiprocessing.connection import Connection

from perceptron_gui.arrays import Floats
from perceptron_gui.errors import InputError, Progress
from perceptron_gui.i18n import _

MAX_IN_PROCESS_FEATURES = 150
MAX_ITERATIONS_PER_COLUMN = 50
POLL_INTERVAL_SECONDS = 0.05

type Solver = Callable[[Floats, Floats, float], Floats]
"""From a matrix, a target and the progress to report meanwhile, to the solution."""


class IterationLimitError(ArithmeticError):
    """The solver reached `maxiter` without a solution."""


@contextmanager
def open_solver(feature_count: int, progress: Progress) -> Iterator[Solver]:
    """Yield a `Solver`. Exiting kills its process, so Cancel takes effect during a solve."""

    def solve(matrix: Floats, target: Floats, fraction: float) -> Floats:
        progress(fraction)
        request = matrix, target, MAX_ITERATIONS_PER_COLUMN * matrix.shape[1]
        if connection:
            connection.send(request)
            while not connection.poll(POLL_INTERVAL_SECONDS):
                progress(fraction)
        solution = connection.recv() if connection else _run_nnls(*request)
        if solution is None:
            raise IterationLimitError
        return solution

    is_long = feature_count > MAX_IN_PROCESS_FEATURES
    with _start_subprocess() if is_long else nullcontext() as connection:
        yield solve


def _run_nnls(matrix: Floats, target: Floats, max_iterations: int) -> Floats | None:
    """Return the solution, or None if `max_iterations` is reached."""
    from scipy.optimize import nnls

    try:
        return nnls(matrix, target, maxiter=max_iterations)[0]
    except RuntimeError:
        return None


@contextmanager
def _start_subprocess() -> Iterator[Connection]:
    """Yield a connection to `_serve_requests`. Raise `InputError` if its process exits early."""
    context = multiprocessing.get_context("spawn")
    connection, child_connection = context.Pipe()
    process = context.Process(target=_serve_requests, args=(child_connection,), daemon=True)
    with child_connection:  # with this copy closed, the child's exit is an EOF on `connection`
        process.start()
    try:
        yield connection
    except (EOFError, ConnectionError) as error:
        process.join()
        message = _(
            "The separability check failed: its solver process exited with code {code}. "
            "The system may be out of memory."
        )
        raise InputError(message.format(code=process.exitcode)) from error
    finally:
        process.kill()
        process.join()
        connection.close()


def _serve_requests(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl+C
    with suppress(EOFError, ConnectionError):  # the parent has exited
        while True:
            connection.send(_run_nnls(*connection.recv()))
