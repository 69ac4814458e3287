"""How kernels are compiled. What this needs of numba beyond its public API is all here."""

import gc
import hashlib
import inspect
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from enum import EnumType
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import llvmlite
import numba
import numpy as np
from llvmlite.binding import create_pass_builder, create_pipeline_tuning_options, parse_assembly
from numba.core import codegen, compiler, compiler_lock, serialize
from numba.extending import is_jitted

from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _
from fluidgraph_plugins.solvers.looped.kernels import caching, references

F = TypeVar("F", bound=Callable[..., Any])
_Signatures = list[tuple[int, tuple[Any, ...]]]
"""Each with the place of its entry point in a list."""

# Kernels allocate nothing, and without reference counting they compile and run much faster.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that only other kernels call."""
    return _internal(function)


def inlined(function: F) -> F:
    return _internal(function, forceinline=True)


def _internal(function: F, **options: bool) -> F:
    dispatcher = numba.njit(no_cpython_wrapper=True, pipeline_class=_PartCompiler, **options, **_OPTIONS)(function)
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda given, named: template(tuple(map(references.as_passed, given)), named)
    return cast(F, dispatcher)


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Entry points with all the parts that they reach, optimised in one go."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self.codegen._data_layout

    def _optimize_final_module(self) -> None:
        tuning = create_pipeline_tuning_options(speed_level=1)  # more takes longer, and runs no faster
        tuning.loop_unrolling = False  # most inner loops run two or three times
        tuning.loop_vectorization = tuning.slp_vectorization = False
        builder = create_pass_builder(self.codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)

    def _get_module_for_linking(self) -> Any:
        """Only the names. Nothing links to an entry point, but numba stores this and parses it at every start."""
        stubs = (f'define void @"{function.name}"() {{ ret void }}' for function in self.get_defined_functions())
        return parse_assembly("\n".join(stubs))


class _Part(_Library):
    """One kernel. numba would link, optimise and assemble all its callees again at every level of the calls."""

    def add_ir_module(self, module: Any) -> None:
        references.mark_read_only(module, self.codegen.target_data)
        super().add_ir_module(module)

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        own_module = codegen.JITCodeLibrary._get_module_for_linking
        whole, reached = own_module(self).clone(), [self]
        for caller in reached:
            for callee in caller._linking_libraries if isinstance(caller, _Part) else ():
                if callee not in reached:
                    reached.append(callee)
                    whole.link_in(own_module(callee), preserve=True)
        return whole


class _PartCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        state = self.state
        state.flags.no_compile, state.library = True, _Part(state.targetctx.codegen(), function.__name__)
        result = super().compile_extra(function)
        # numba files each kernel under a built-in function, which is never called. Any that is unique will do.
        result = result._replace(entry_point=result.library.__sizeof__)
        state.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


def entry_point(function: F) -> F:
    """Compile a function that only Python calls, with no keywords. It releases the GIL and is cached on disk."""
    body = kernel(function)

    def enter(*arguments: Any) -> Any:
        return body(*arguments)

    enter.__module__, enter.__name__, enter.__qualname__ = function.__module__, function.__name__, function.__qualname__
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(enter)
    dispatcher.compile = partial(_provide_alone, dispatcher)
    return cast(F, dispatcher)


def provide_together(name: str, entry_points: Sequence[Any], rehearse: Callable[[], object]) -> None:
    """Load or compile some entry points as one library, so that the kernels which they share are compiled once.

    `rehearse` calls them, which only notes the types of their arguments. For other types one is compiled alone.
    """

    def rehearsed() -> _Signatures:
        noted: _Signatures = []

        def note(place: int, signature: tuple[Any, ...]) -> Callable[..., None]:
            noted.extend({(place, signature)}.difference(noted))
            return lambda *_arguments: None

        with ExitStack() as restore:
            for place, dispatcher in enumerate(entry_points):
                restore.callback(setattr, dispatcher, "compile", dispatcher.compile)
                dispatcher.compile = partial(note, place)
            rehearse()
        return noted

    with compiler_lock.global_compiler_lock:
        if not any(dispatcher.overloads for dispatcher in entry_points):
            _provide(_name_in_cache(name, entry_points, ()), entry_points, rehearsed)


def _provide_alone(dispatcher: Any, signature: tuple[Any, ...]) -> Any:
    with compiler_lock.global_compiler_lock:
        if signature not in dispatcher.overloads:
            _provide(
                _name_in_cache(dispatcher.__name__, [dispatcher], signature), [dispatcher], lambda: [(0, signature)]
            )
        return dispatcher.overloads[signature].entry_point


def _provide(name: str, dispatchers: Sequence[Any], signatures: Callable[[], _Signatures]) -> None:
    processor = repr(dispatchers[0].targetctx.codegen().magic_tuple())
    path = caching.path_for(f"{name}-{hashlib.sha256(processor.encode()).hexdigest()[:8]}")
    if _load(dispatchers, caching.read(path) or caching.read_prebuilt(name)):
        return
    _announce()
    with caching.turn_to_write(path):
        if not _load(dispatchers, caching.read(path)):
            caching.write(path, _compile(name, dispatchers, signatures()))


def _compile(name: str, dispatchers: Sequence[Any], signatures: _Signatures) -> bytes:
    context = dispatchers[0].targetctx
    library, results = _Library(context.codegen(), name), []
    library.enable_object_caching()
    with _without_garbage_collection():
        for place, signature in signatures:
            dispatcher, flags = dispatchers[place], compiler.Flags()
            dispatcher.targetdescr.options.parse_as_flags(flags, dispatcher.targetoptions)
            flags.no_compile = True
            function = dispatcher.py_func
            results.append(
                compiler.compile_extra(context.typing_context, context, function, signature, None, flags, {}, library)
            )
        library.finalize()
    entries = [
        (place, each.fndesc, each.environment, each.signature)
        for (place, _), each in zip(signatures, results, strict=True)
    ]
    _install(dispatchers, results[0], entries)
    for result in results:
        result.fndesc.typemap = result.fndesc.calltypes = None  # they are large, and of no use once compiled
    return cast(bytes, serialize.dumps((results[0]._reduce(), entries)))


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """numba makes millions of objects that stay alive, and every collection would walk them all."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _load(dispatchers: Sequence[Any], stored: bytes | None) -> bool:
    if stored:
        first, entries = pickle.loads(stored)
        _install(dispatchers, compiler.CompileResult._rebuild(dispatchers[0].targetctx, *first), entries)
    return bool(stored)


def _install(dispatchers: Sequence[Any], first: Any, entries: Sequence[tuple[int, Any, Any, Any]]) -> None:
    """All are in the library of the `first`."""
    for place, description, environment, signature in entries:
        function = first.target_context.get_executable(first.library, description, environment)
        own = {"entry_point": function, "fndesc": description, "environment": environment, "signature": signature}
        dispatchers[place].add_overload(first._replace(**own))


@cache
def _announce() -> None:
    log.info(_("Compiling the solver for this processor. This can take a minute, on the first run only."))


def _name_in_cache(name: str, dispatchers: Sequence[Any], signature: tuple[Any, ...]) -> str:
    """A digest of all that the machine code depends on, but the processor. Paths and dates are no part of it."""
    versions = (sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__.split(".")[0])
    digest = hashlib.sha256(repr((versions, numba.config.OPT, numba.config.BOUNDSCHECK, signature)).encode())
    seen: set[ModuleType] = set()
    for dispatcher in dispatchers:
        for part in _ingredients(sys.modules[dispatcher.__module__], seen):
            digest.update(part)
    return f"{name}-{digest.hexdigest()[:24]}"


def _ingredients(module: ModuleType, seen: set[ModuleType]) -> Iterator[bytes]:
    """The text and the constants of a module, and of those that it takes kernels from."""
    seen.add(module)
    yield Path(inspect.getfile(module)).read_bytes()
    for value in list(vars(module).values()):
        yield from _constants(value)
        home = value if isinstance(value, ModuleType) else sys.modules.get(getattr(value, "__module__", ""))
        if home and home not in seen and (is_jitted(value) or home.__name__.startswith(caching.__package__ or "")):
            yield from _ingredients(home, seen)


def _constants(value: object) -> Iterator[bytes]:
    if isinstance(value, tuple | EnumType):
        for member in value:
            yield from _constants(member)
    elif isinstance(value, int | float | np.number | np.dtype):
        yield repr(value).encode()
    elif isinstance(value, np.ndarray):
        yield value.tobytes()
