"""What the network tools remember between calls: the last network and its recent results."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from attrs import evolve, fields_dict

from fluidgraph_core import AnalysisResult, Engine, InputError, Network
from fluidgraph_core.language import _
from fluidgraph_core.tools import Tool
from fluidgraph_plugins.explanation import load_result
from fluidgraph_plugins.tools.runtime.arguments import invalid
from fluidgraph_plugins.tools.runtime.cases import Case
from fluidgraph_plugins.tools.runtime.inputs import NetworkInput, ScenarioInput
from fluidgraph_plugins.tools.runtime.opened import Opened
from fluidgraph_plugins.tools.runtime.sandbox import Sandbox
from fluidgraph_plugins.tools.runtime.toolbox import Envelope, Toolbox

RESULTS_KEPT = 8
RESULT_SUFFIX = ".json"
T = TypeVar("T")


class Workspace:
    def __init__(
        self, engine: Engine, allow: Iterable[Path] = (), typed: Iterable[Path] = (), whole: bool = False
    ) -> None:
        """`allow` names folders, and `typed` the files that a person named. Replies to a person are `whole`."""
        self.engine, self.whole = engine, whole
        readers = engine.registry.collect("readers").values()
        self.sandbox = Sandbox(allow, typed, {suffix for reader in readers for suffix in reader.suffixes})
        self.text_folder = Path()
        """Where the file last shown to the model lies, so that its repaired text finds its import."""
        self._latest: AnalysisResult | None = None
        self._opened: Opened | None = None
        self._opening = Lock()
        self._recent: Callable[..., Any] = lru_cache(RESULTS_KEPT)(lambda work, *inputs: work(*inputs))

    def toolbox(self) -> Toolbox:
        """The engine's read-only tools, working here."""
        tools = self.engine.registry.collect("tools").values()
        return _WorkspaceToolbox((tool for tool in tools if tool.risk == "read"), self, self.whole)

    def forget(self) -> None:
        self._opened = self._latest = None

    def network(self, given: NetworkInput) -> Network:
        """The network that the arguments give, or else the last one, with any option that they change."""
        stated = _stated(given, NetworkInput)
        with self._opening:
            opened = self._opened
            if stated.keys() & {"toml", "path"}:
                source, folder, self._latest = NetworkInput(**stated), self.text_folder, None
            elif opened:
                source, folder = evolve(opened.source, **stated), opened.text_folder
            else:
                suggestion = _("Give toml or path, or call parse_network first. A failed parse leaves no network.")
                raise InputError.of("no_network", _("No network is loaded."), suggestion)
            if not (opened and opened.serves(source, folder)):
                self.forget()  # should the parse fail, nothing older may answer
                self._opened = opened = Opened(self.engine, self.sandbox, source, folder)
            return opened.network

    def remembered(self, work: Callable[..., T], network: Network, *inputs: Hashable) -> T:
        """`work(engine, network, *inputs)`, not done again for the next page of its result."""
        result: T = self._recent(work, self.engine, network, *inputs)
        return result

    def analyze(self, network: Network, case: Case) -> AnalysisResult:
        return self.remembered(_analyze, network, case)

    def result(self, given: ScenarioInput) -> AnalysisResult:
        """The saved result or the analysis that the arguments name. It becomes the latest."""
        self._latest = None
        if given.path and is_result_path(given.path):
            if others := sorted(_stated(given, ScenarioInput).keys() - {"path"}):
                raise conflict_with_saved(others[0])
            result = self.saved(given.path)
        else:
            result = self.analyze(self.network(given), given.case)
        self._latest = result
        return result

    def result_or_latest(self, given: ScenarioInput) -> AnalysisResult:
        latest = self._latest
        return latest if latest and not _stated(given, ScenarioInput) else self.result(given)

    def saved(self, path: str) -> AnalysisResult:
        return load_result(self.sandbox.find(path, {RESULT_SUFFIX}))


def is_result_path(text: str) -> bool:
    return text.lower().endswith(RESULT_SUFFIX)


def conflict_with_saved(name: str) -> InputError:
    message = _("A saved result is solved already, so '{name}' cannot apply to it.").format(name=name)
    return InputError([invalid(name, message, _("Leave it out, or give the network instead."))])


def _stated(given: NetworkInput, kind: type) -> dict[str, Any]:
    return {name: value for name in fields_dict(kind) if (value := getattr(given, name)) not in (None, ())}


def _analyze(engine: Engine, network: Network, case: Case) -> AnalysisResult:
    return engine.analyze(network, case.scenario, fail=case.fail)


class _WorkspaceToolbox(Toolbox):
    def find(self, name: str) -> Tool:
        try:
            return super().find(name)
        except InputError as error:  # its plugin may have failed to load
            raise InputError([*error.diagnostics, *self.context.engine.registry.failures("tools")]) from None

    def call(self, name: str, arguments: object = None) -> Envelope:
        envelope = super().call(name, arguments)
        if name == "parse_network" and not envelope["ok"]:
            self.context.forget()  # even where the arguments were refused, and the parse never began
        return envelope
