"""Typed decorators that compile functions with numba and cache the machine code where they can."""

import contextlib
import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def _sources(function: Any, found: set[str]) -> set[str]:
    """The files of a function and of all compiled functions and intrinsics that its module can reach."""
    path = inspect.getfile(function)
    if path not in found:
        found.add(path)
        for value in list(function.__globals__.values()):
            if type(value).__module__.startswith("numba.") and inspect.isfunction(
                wrapped := getattr(value, "__wrapped__", None)
            ):
                _sources(wrapped, found)
    return found


class _Files:
    """A file for each key. In numba's shared index, processes that save at once can mix up their entries."""

    def __init__(self, folder: str, name: str) -> None:
        self.folder, self.name = folder, name

    def _file(self, key: Any) -> Any:
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:20]
        return IndexDataCacheFile(self.folder, f"{self.name}-{digest}", digest)

    def load(self, key: Any) -> Any:
        return self._file(key).load(key)

    def save(self, key: Any, data: Any) -> None:
        self._file(key).save(key, data)


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's own cache watches only the function's file, and would serve code with a stale callee."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = _Files(self._cache_path, self._impl.filename_base)
        self._stamp()  # Digests are kept, so a file that changes after its import cannot mislabel this code.

    def _stamp(self) -> tuple[str, ...]:
        files = _sources(self._py_func, {__file__, str(Path(__file__).with_name("vector.py"))})
        return tuple(sorted(map(_digest, files)))

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return (*super()._index_key(signature, codegen), self._stamp(), numba.config.BOUNDSCHECK)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except OSError:
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with contextlib.suppress(OSError):  # A full disk costs a compilation, not the answer.
            super().save_overload(signature, result)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and does not check for division by zero.

    There are no reference counts, so the function cannot allocate or return an array.
    """
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False)(function)
    with contextlib.suppress(RuntimeError, OSError):  # No cache folder is writable.
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def _internal(function: Function, **options: Any) -> Function:
    compiled = numba.njit(
        error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False, **options
    )(function)
    template = compiled.get_call_template
    # numba would compile the function again for each constant argument; LLVM folds those anyway.
    compiled.get_call_template = lambda given, named: template(
        tuple(map(numba.types.unliteral, given)), named
    )
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Like ``kernel``, for a function that only compiled code may call. It is quicker to compile."""
    return _internal(function)


def inline(function: Function) -> Function:
    """A ``helper`` that is always inlined, so that its constant arguments fold."""
    return _internal(function, forceinline=True)
