"""How kernels are compiled. What this needs of numba beyond its public API is all here."""

import hashlib
import inspect
import pickle
import sys
from collections.abc import Callable, Iterator
from enum import EnumType
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import llvmlite
import numba
import numpy as np
from numba.core import codegen, compiler, compiler_lock, serialize
from numba.extending import is_jitted

from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _
from fluidgraph_plugins.solvers.looped.kernels import caching, references

F = TypeVar("F", bound=Callable[..., Any])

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
    """An entry point with all the parts that it reaches, optimised in one go."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self.codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self.codegen._module_pass_manager(opt=1)  # more takes longer, and runs no faster
        passes.run(self._final_module, builder)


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


class _EntryCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__name__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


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
    dispatcher = numba.njit(nogil=True, pipeline_class=_EntryCompiler, **_OPTIONS)(enter)
    dispatcher.compile = partial(_load_or_compile, dispatcher, dispatcher.compile)
    return cast(F, dispatcher)


def _load_or_compile(dispatcher: Any, compile_anew: Callable[[Any], Any], signature: tuple[Any, ...]) -> Any:
    with compiler_lock.global_compiler_lock:
        path = caching.path_for(_name_in_cache(dispatcher, signature))
        if signature not in dispatcher.overloads and not _load(dispatcher, path):
            _announce()
            with caching.turn_to_write(path):
                if not _load(dispatcher, path):
                    compile_anew(signature)
                    caching.write(path, serialize.dumps(dispatcher.overloads[signature]._reduce()))
        return dispatcher.overloads[signature].entry_point


def _load(dispatcher: Any, path: Path) -> bool:
    if stored := caching.read(path):
        dispatcher.add_overload(compiler.CompileResult._rebuild(dispatcher.targetctx, *pickle.loads(stored)))
    return bool(stored)


@cache
def _announce() -> None:
    log.info(_("Compiling the solver for this processor. This can take a minute, on the first run only."))


def _name_in_cache(dispatcher: Any, signature: tuple[Any, ...]) -> str:
    """A digest of all that the machine code depends on. Where the files lie, and their dates, are no part of it."""
    versions = (sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__)
    settings = (dispatcher.targetctx.codegen().magic_tuple(), numba.config.OPT, numba.config.BOUNDSCHECK)
    digest = hashlib.sha256(repr((versions, settings, signature)).encode())
    for part in _ingredients(sys.modules[dispatcher.__module__], set()):
        digest.update(part)
    return f"{dispatcher.__name__}-{digest.hexdigest()[:24]}"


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
