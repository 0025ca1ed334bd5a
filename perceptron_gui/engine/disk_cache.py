"""numba's disk cache, keyed by all the compiled sources and tolerant of damaged files.

numba chooses the directory: NUMBA_CACHE_DIR, else `__pycache__`, else the user's cache directory.
"""

import hashlib
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache


@cache
def _hash_sources() -> str:
    """numba detects a change to a function's own file, but not to the functions that it calls."""
    digest = hashlib.sha256(f"{sys.version} {numba.__version__}".encode())
    for package in ("algorithms", "engine"):
        for path in sorted((Path(__file__).parents[1] / package).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:10]


class _SourceKeyedCacheImpl(CompileResultCacheImpl):  # type: ignore[misc]
    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        """The hash is in the file name, so it applies in any directory and keeps the path short."""
        return f"{fullname}-{_hash_sources()}"


class DiskCache(FunctionCache):  # type: ignore[misc]
    """A file that cannot be read or written costs a compilation, and raises no error."""

    _impl_class = _SourceKeyedCacheImpl

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(signature, target_context)
        except Exception:  # unpickling a damaged file can raise any type
            try:
                self.flush()  # empties the index, so that the next save replaces the file
            except OSError:
                self.disable()
            return None

    def save_overload(self, signature: Any, compile_result: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compile_result)
