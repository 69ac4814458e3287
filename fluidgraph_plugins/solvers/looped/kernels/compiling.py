"""How kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.core import caching, event

from fluidgraph_core import LinkState, Status
from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _

F = TypeVar("F", bound=Callable[..., Any])
KERNELS = Path(__file__).parent

# Kernels allocate nothing, and without reference counting they compile and run much faster.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that only other kernels call."""
    return _internal(function)


def inlined(function: F) -> F:
    return _internal(function, forceinline=True)


def _internal(function: F, **options: bool) -> F:
    dispatcher = njit(no_cpython_wrapper=True, **options, **_OPTIONS)(function)
    # Left alone, numba compiles a function again for each constant that it is called with.
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda given, named: template(tuple(map(types.unliteral, given)), named)
    return cast(F, dispatcher)


def entry_point(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # numba looks for edits in the function's own file alone, so the cache is named after all the kernels' text.
    function.__qualname__ += f"_{source_digest(KERNELS)}"
    dispatcher = njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
        dispatcher._cache = _Cache(function)
    event.register("numba:compile", _Announcer(dispatcher))
    return cast(F, dispatcher)


def source_digest(folder: Path) -> str:
    borrowed = repr([*Status, *LinkState]).encode()  # the only values that kernels take from outside
    return hashlib.sha256(b"".join([borrowed, *map(Path.read_bytes, sorted(folder.glob("*.py")))])).hexdigest()[:16]


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own first imports its whole compiler, a third of a short run's time. Finished kernels need none of it.
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"] is self._dispatcher:
            log.info(_("Compiling the solver for this processor. This takes some seconds, on the first run only."))

    def on_end(self, ended: Any) -> None:
        pass
