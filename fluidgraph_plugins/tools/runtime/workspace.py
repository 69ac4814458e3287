"""Where the network tools work, and the one rule for what is remembered between their calls.

A call that gives no network is about the last one. A call that could name a case, and gives neither a network nor any
part of one, is about the last case too. A network or a case that is refused leaves none behind.
"""

from collections.abc import Callable, Hashable, Iterable
from copy import copy
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from attrs import evolve, fields_dict

from fluidgraph_core import AnalysisResult, Diagnostic, Engine, InputError, Network
from fluidgraph_core.language import _
from fluidgraph_core.tools import Reply, Tool
from fluidgraph_plugins.explanation import load_result
from fluidgraph_plugins.tools.runtime.arguments import invalid, parse_arguments
from fluidgraph_plugins.tools.runtime.cases import WhatIf, case_of
from fluidgraph_plugins.tools.runtime.inputs import RESULT_SUFFIX, NetworkInput, Paging, ScenarioInput
from fluidgraph_plugins.tools.runtime.opened import Opened
from fluidgraph_plugins.tools.runtime.sandbox import Sandbox
from fluidgraph_plugins.tools.runtime.studies import tool_for
from fluidgraph_plugins.tools.runtime.toolbox import Toolbox

RESULTS_KEPT = 8
_FIRST = ("parse_network", "analyze_scenario", "simulate_outage")
"""These lead the list, and so describe the arguments that the others share."""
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
        self._opened: Opened | None = None
        self._last_case: dict[str, Any] = {}
        self._turn = Lock()
        self._recent: Callable[..., Any] = lru_cache(RESULTS_KEPT)(lambda work, *inputs: work(*inputs))

    def toolbox(self) -> Toolbox:
        """The engine's read-only tools, working here."""
        registry = self.engine.registry
        tools = [*map(tool_for, registry.collect("studies").values()), *registry.collect("tools").values()]
        tools.sort(key=lambda tool: (tool.name not in _FIRST, tool.name != _FIRST[0], tool.name))
        return _WorkspaceToolbox((tool for tool in tools if tool.risk == "read"), self, self.whole)

    def forget(self) -> None:
        self._opened, self._last_case = None, {}

    def network(self, given: NetworkInput) -> Network:
        """The network that the arguments give, or else the last one, with any option that they change."""
        stated, opened = given.stated(*fields_dict(NetworkInput)), self._opened
        if given.stated("toml", "path"):
            source, folder = NetworkInput(**stated), self.text_folder
        elif opened:
            source, folder = evolve(opened.source, **stated), opened.text_folder
        else:
            suggestion = _("Give toml or path, or call parse_network first. A failed parse leaves no network.")
            raise InputError.of("no_network", _("No network is loaded."), suggestion)
        if not (opened and opened.serves(source, folder)):
            self._opened = None  # should the parse fail, nothing older may answer
            self._opened = opened = Opened(self.engine, self.sandbox, source, folder)
        return opened.network

    def remembered(self, work: Callable[..., T], network: Network, *inputs: Hashable) -> T:
        """`work(engine, network, *inputs)`, not done again for the next page of its result."""
        result: T = self._recent(work, self.engine, network, *inputs)
        return result

    def analyze(self, network: Network, case: WhatIf) -> AnalysisResult:
        return self.remembered(_analyze, network, case)

    def result(self, given: ScenarioInput) -> AnalysisResult:
        """The saved result or the analysis that the arguments name."""
        if given.needs_network:
            return self.analyze(self.network(given), given.case)
        if others := given.stated(*fields_dict(ScenarioInput)).keys() - {"path", "case"}:
            raise conflict_with_saved(min(others))
        return self.saved(str(given.path))

    def saved(self, path: str) -> AnalysisResult:
        return load_result(self.sandbox.find(path, {RESULT_SUFFIX}))

    def begin(self, tool: Tool, given: NetworkInput) -> Callable[[], Reply]:
        """Settle what a call is about, and return the rest of its work, which no later call can affect."""
        heading: dict[str, Any] = {}
        warnings: list[Diagnostic] = []
        with self._turn:
            if given.stated("toml", "path"):
                self._last_case = {}
            if isinstance(given, ScenarioInput):
                is_recalled, given = not given.named_case, self._with_case(given)
                if given.needs_network:
                    case = given.case
                    heading = {"network": self.network(given).name, "scenario_id": case.id, "failed": case.failed}
                if is_recalled and given.case != WhatIf() and not given.follows_analysis:
                    warnings.append(_reminder())
            elif given.needs_network:
                self.network(given)
            as_now = copy(self)

        def finish() -> Reply:
            reply = tool.run(as_now, given)
            return Reply({**heading, **reply.data}, [*warnings, *reply.warnings])

        return finish

    def _with_case(self, given: ScenarioInput) -> ScenarioInput:
        named, self._last_case = given.named_case or self._last_case, {}
        given = evolve(given, **named)
        if given.needs_network:
            if "path" in named:
                message = _("The last case is a saved result, which holds no network to solve.")
                raise InputError.of("no_network", message, _("Give the network and its scenario_id."))
            given = evolve(given, case=case_of(self.network(given), **named))
        self._last_case = named
        return given


def conflict_with_saved(name: str) -> InputError:
    message = _("A saved result is solved already, so '{name}' cannot apply to it.").format(name=name)
    return InputError([invalid(name, message, _("Leave it out, or give the network instead."))])


def _analyze(engine: Engine, network: Network, case: WhatIf) -> AnalysisResult:
    return engine.analyze(network, case.scenario, fail=case.fail, look_ahead=True)


def _reminder() -> Diagnostic:
    """A study on top of a forgotten what-if would answer another question than the one asked."""
    message = _("No case was named, so this is about the last one, which scenario_id and failed describe.")
    suggestion = _("Give scenario_id='base' for the network as written.")
    return Diagnostic("case_remembered", "warning", message, suggestion=suggestion)


class _WorkspaceToolbox(Toolbox):
    def find(self, name: str) -> Tool:
        try:
            return super().find(name)
        except InputError as error:  # its plugin may have failed to load
            raise InputError([*error.diagnostics, *self.context.engine.registry.failures("tools", "studies")]) from None

    def _begin(self, tool: Tool, arguments: object) -> Callable[[], Reply]:
        given = None
        try:
            if isinstance(given := parse_arguments(tool, arguments), NetworkInput):
                workspace: Workspace = self.context
                return workspace.begin(tool, given)
            if tool.name == "read_file":  # it takes its turn whole, since the file's folder is remembered
                reply = tool.run(self.context, given)
                return lambda: reply
            return partial(tool.run, self.context, given)
        except InputError as refusal:
            if tool.name != "parse_network":
                raise
            self.context.forget()  # even where the arguments were refused, and the parse never began
            raise _page_of(refusal, given or Paging()) from None


def _page_of(refusal: InputError, page: Paging) -> InputError:
    errors = refusal.errors[page.offset :][: page.limit] or refusal.errors[-1:]  # no error would read as ok
    return InputError([*errors, *refusal.warnings])
