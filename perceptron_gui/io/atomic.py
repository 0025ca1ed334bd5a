"""Write a file so that a failure leaves the one that was there untouched."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from perceptron_gui.errors import InputError
from perceptron_gui.i18n import _

RETRY_DELAYS_SECONDS = (0.01, 0.05, 0.1, 0.2, 0.4, 0.8)
"""On Windows an antivirus scanner or an indexer briefly locks each file that has been written."""


class _FileLockedError(PermissionError):
    """Access to a writable file was still denied after the last retry."""


@contextmanager
def open_atomic(path: Path) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` once it is complete and synced to disk."""
    try:
        target = Path(os.path.realpath(path))
        if target.is_file():
            _check_writable(target)
        elif target.exists():
            raise InputError(_("Cannot write {path}: it is not a regular file.").format(path=path))
        with _open_temporary(target) as file:
            yield file
    except _FileLockedError as error:
        message = _(
            "Cannot write {path}: {reason}. Another program, such as Excel, may have it open. "
            "Close it there, or choose another name."
        )
        raise InputError(message.format(path=path, reason=error.strerror)) from error
    except OSError as error:
        message = _("Cannot write {path}: {reason}. Choose another name or folder.")
        raise InputError(message.format(path=path, reason=error.strerror or error)) from error


def _check_writable(target: Path) -> None:
    """Raise if `target` is read-only, which a rename ignores, or locked by another process."""
    if os.access(target, os.W_OK, effective_ids=os.access in os.supports_effective_ids):
        _retry_while_locked(lambda: target.open("ab").close())
    else:
        target.open("ab").close()  # raises with the operating system's reason


def _retry_while_locked(operation: Callable[[], object]) -> None:
    for delay in RETRY_DELAYS_SECONDS:
        with suppress(PermissionError):
            operation()
            return
        time.sleep(delay)
    try:
        operation()
    except PermissionError as error:
        raise _FileLockedError(error.errno, error.strerror or str(error)) from error


@contextmanager
def _open_temporary(target: Path) -> Iterator[BinaryIO]:
    temporary = target.parent / f".{secrets.token_hex(6)}.part"
    try:
        with temporary.open("xb") as file:
            with suppress(OSError):
                shutil.copymode(target, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _retry_while_locked(lambda: temporary.replace(target))
    finally:
        with suppress(OSError):
            temporary.unlink()
