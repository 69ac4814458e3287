"""The engine: a set of plugins, and the way from a file to a result through them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import cache, cached_property, partial
from importlib import import_module
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any, Unpack

from attrs import evolve

from fluidgraph_core.descriptors import Following, Renderer, Simulator, Source
from fluidgraph_core.diagnostics import Diagnostic, InputError
from fluidgraph_core.document.document import Document, Parsed, Provenance
from fluidgraph_core.document.schema import Schema
from fluidgraph_core.interpreter import InterpretedRows, build_network
from fluidgraph_core.language import ENGLISH, _, translating
from fluidgraph_core.model.elements import Scenario
from fluidgraph_core.model.network import Network
from fluidgraph_core.model.present import as_measured, with_present
from fluidgraph_core.model.situation import Situation, situation_of
from fluidgraph_core.options import LoadOptions, wrong_type
from fluidgraph_core.phrases import listing
from fluidgraph_core.plugins import reading
from fluidgraph_core.plugins.checking import check_document, check_solved
from fluidgraph_core.plugins.registry import Registry
from fluidgraph_core.plugins.scenario_checking import check_scenario
from fluidgraph_core.plugins.solver_choice import solve
from fluidgraph_core.results.analysis import AnalysisResult
from fluidgraph_core.results.presenting import RenderOptions
from fluidgraph_core.results.solved import Solved


class Engine:
    """Holds the installed plugins and those handed to it, less the plugins and descriptors named in `block`.

    It reports the warnings whose codes are in `select`, or else all of them, apart from those in `ignore`.
    """

    def __init__(
        self,
        plugins: Iterable[object] = (),
        *,
        block: Iterable[str] = (),
        ignore: Iterable[str] = (),
        select: Iterable[str] | None = None,
    ) -> None:
        self._plugins = tuple(plugins)
        self.registry = Registry(self._plugins, block, ignore, select)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets an engine with the same plugins and choices. It imports a module by its name."""
        registry = self.registry
        plugins = tuple(each.__name__ if isinstance(each, ModuleType) else each for each in self._plugins)
        if not (plugins or registry.blocked or registry.ignored or registry.selected is not None):
            return default_engine, ()
        return _rebuilt, (plugins, registry.blocked, registry.ignored, registry.selected)

    @property
    def schema(self) -> Schema:
        return self.registry.schema

    def read(self, path: str | PathLike[str] | Any, **options: Unpack[LoadOptions]) -> Document:
        """A file, or another library's model, as plain tables that are not yet checked."""
        if not isinstance(path, str | PathLike):
            return self._read_text(*reading.model_as_text(self.registry, path), options)
        source = reading.source_of(self.registry, options, Path(path))
        return self._document(partial(reading.parse, self.registry, source), source)

    def check(self, document: Document) -> tuple[Diagnostic, ...]:
        """Every error and warning, in file order."""
        return check_document(self.registry, document)

    def build(self, document: Document, at: float | str | None = None) -> Network:
        """Check a document and make a network of it, or raise an `InputError` that carries every diagnostic."""
        diagnostics = self.check(document)
        if any(diagnostic.severity == "error" for diagnostic in diagnostics):
            raise InputError(diagnostics)
        network = evolve(build_network(document, diagnostics), engine=self, provenance=document.provenance)
        return network if at is None else self.reach(network, at)

    def reach(self, network: Network, at: float | str) -> Network:
        """The instant that normal running has reached by a time."""
        return self._simulator.reach(self, network, at)

    def load(self, path: str | PathLike[str] | Any, **options: Unpack[LoadOptions]) -> Network:
        return self.build(self.read(path, **options), options.get("at"))

    def load_text(self, text: str, format: str = "toml", **options: Unpack[LoadOptions]) -> Network:
        if not isinstance(text, str | bytes):
            raise wrong_type("text", text, _("Give the text of a network file."))
        return self.build(self._read_text(text, format, options), options.get("at"))

    def load_data(self, tables: Mapping[str, Any], **options: Unpack[LoadOptions]) -> Network:
        """A network from plain dicts and lists shaped like the TOML file, under the same checks."""
        source = reading.source_of(self.registry, options, None)
        return self.build(self._document(partial(Parsed, tables), source), options.get("at"))

    def analyze(
        self,
        network: Network,
        scenario: str | Scenario | None = None,
        *,
        fail: Iterable[str] = (),
        solver: str | None = None,
        **following: Unpack[Following],
    ) -> AnalysisResult:
        if not isinstance(network, Network):
            raise wrong_type("network", network, _("Give a network, as load() returns it."))
        if not isinstance(scenario, str | Scenario | None):
            raise wrong_type("scenario", scenario, _("Give an id, as text."))
        if following or network.is_instant:
            start = following.get("start")
            instant = network.at if network.is_instant else None
            time = instant if start is None else self._simulator.time_of(network, start)
            scenario = with_present(network, scenario, following.get("now") or {}, following.get("actions", ()), time)
        situation = self.situation(network, scenario, _ids(fail))
        if following or situation.actions:
            return self._simulator.follow(self, situation, solver, following)
        return self.result(self.solve(situation, solver))

    def situation(self, network: Network, scenario: str | Scenario | None, fail: Iterable[str] = ()) -> Situation:
        """What a scenario sets and opens has held since time zero. What is out of service goes out at the instant."""
        situation = situation_of(network.origin or network, scenario, fail, self)
        if network.origin is None and not (situation.now and network.is_instant):
            return situation
        reached = self.reach(situation.network, network.at) if situation.changes else network
        return evolve(situation, network=as_measured(reached, situation.now) if situation.now else reached)

    def solve(self, situation: Situation, solver: str | None = None) -> Solved:
        """The steady state as columns, or why there is none."""
        return solve(self, self.registry, situation, solver)

    def result(self, solved: Solved) -> AnalysisResult:
        """A solved state as a result, with the warnings of the result checkers."""
        solved = solved if solved.engine is self else evolve(solved, engine=self)
        if (obstacle := solved.obstacle) is None:
            return solved.result(solved.network.warnings + solved.warnings + check_solved(self.registry, solved))
        refusal = Diagnostic(
            obstacle.code or "no_steady_state", "warning", obstacle.reason, suggestion=obstacle.suggestion
        )
        return solved.result((*solved.network.warnings, *solved.warnings, refusal))

    def check_scenario(self, network: Network, scenario: Scenario) -> tuple[Scenario, list[Diagnostic]]:
        return check_scenario(self.registry, network, scenario)

    def render(self, result: object, format: str, options: RenderOptions | None = None) -> str:
        return "".join(self.pieces(result, format, options or RenderOptions()))

    def pieces(self, result: object, format: str, options: RenderOptions) -> Iterator[str]:
        """The rendered text as it comes."""
        renderer: Renderer = self.registry.get("renderers", format)
        with self.registry.blaming("renderers", format):
            text = renderer.render(result, options)
            for piece in [text] if isinstance(text, str) else text:
                yield "" + piece  # anything but text is the renderer's fault

    @cached_property
    def _simulator(self) -> Simulator:
        simulators: list[Simulator] = list(self.registry.collect("simulators").values())
        if not simulators:
            error = InputError.of("unknown_simulator", _("No plugin runs a network over time."))
            raise InputError([*error.diagnostics, *self.registry.failures("simulators")])
        return max(simulators, key=lambda simulator: simulator.priority)

    def document(
        self,
        parsed: Parsed,
        file: str | None = None,
        min_pressure: float | str | None = None,
        max_pressure: float | str | None = None,
    ) -> Document:
        return Document(parsed, self.schema, InterpretedRows, file, min_pressure, max_pressure)

    def _read_text(self, text: str, format: str, options: LoadOptions) -> Document:
        source = reading.source_of(self.registry, options, None, text)
        return self._document(partial(reading.parse, self.registry, source, format), source)

    def _document(self, parse: Callable[[], Parsed], source: Source) -> Document:
        marks = source.options.get("min_pressure"), source.options.get("max_pressure")
        file = str(source.path) if source.path else None
        document = self.document(parse(), file, *marks)
        document.provenance = Provenance(file, source.contents, partial(self._document, parse, source))
        return reading.with_overlays(self.registry, document, source)


def _ids(fail: Any) -> list[str]:
    ids = list(fail) if isinstance(fail, Iterable) and not isinstance(fail, str) else [fail]
    for id in ids:
        if not isinstance(id, str):
            raise wrong_type("fail", id, _("Give an id, as text."))
    return ids


def _rebuilt(plugins: Iterable[object], block: Iterable[str], ignore: Iterable[str], select: Any) -> Engine:
    modules = [import_module(each) if isinstance(each, str) else each for each in plugins]
    return Engine(modules, block=block, ignore=ignore, select=select)


@cache
def default_engine() -> Engine:
    """The engine behind the plain functions: the installed plugins and nothing else."""
    return Engine()


def speaking(language: str, engine: Engine | None = None) -> AbstractContextManager[None]:
    """Word the diagnostics, results and reports made inside the block in a language, such as `zh` or `zh_CN`."""
    code = re.split(r"[-_.]", language.strip().lower())[0]
    catalogs = [] if code == ENGLISH else (engine or default_engine()).registry.collect("catalogs").values()
    known = {ENGLISH, *(catalog.language for catalog in catalogs)}
    if code not in known:
        message = _("There is no translation into '{language}'.").format(language=language)
        advice = _("Choose one of: {names}.").format(names=listing(sorted(known), len(known)))
        raise InputError.of("unknown_language", message, advice)
    return translating(catalog.path for catalog in catalogs if catalog.language == code)


def load(path: str | PathLike[str] | Any, **options: Unpack[LoadOptions]) -> Network:
    """Read and check a network file or a WNTR model, or raise an `InputError` that carries every diagnostic."""
    return default_engine().load(path, **options)


def load_text(text: str, format: str = "toml", **options: Unpack[LoadOptions]) -> Network:
    return default_engine().load_text(text, format, **options)


def load_data(tables: Mapping[str, Any], **options: Unpack[LoadOptions]) -> Network:
    return default_engine().load_data(tables, **options)


def analyze(
    network: Network,
    scenario: str | Scenario | None = None,
    *,
    fail: Iterable[str] = (),
    solver: str | None = None,
    **following: Unpack[Following],
) -> AnalysisResult:
    """Solve one scenario, with the elements in `fail` failed as well, and judge every load."""
    return default_engine().analyze(network, scenario, fail=fail, solver=solver, **following)
