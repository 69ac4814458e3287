from collections.abc import Mapping
from typing import Any

from attrs import fields_dict, frozen

from fluidgraph_core import InputError
from fluidgraph_core.language import _
from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins.reliability import OptionsResult, compare_studies
from fluidgraph_plugins.tools.runtime.arguments import parse_arguments
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import RESULT_SUFFIX, NetworkInput, Paging, argument_name, is_result_path
from fluidgraph_plugins.tools.runtime.studies import answer, own_options, tool_for
from fluidgraph_plugins.tools.runtime.workspace import Workspace, conflict_with_saved

_AS_THERE = "As for that tool."
_USUAL = ("start", "duration", "valves_path", "residual", "flow")


@frozen
class Arguments(Paging, NetworkInput):
    options: tuple[str, ...] = argument("Two or more scenario ids, 'base' among them, or saved studies (.json).")
    study: str | None = argument("sweep (the default), risk, fireflow, or the name of any study's tool.", None)
    start: str | None = argument(_AS_THERE, None)
    duration: str | None = argument(_AS_THERE, None)
    valves_path: str | None = argument(_AS_THERE, None)
    residual: str | None = argument(_AS_THERE, None)
    flow: str | None = argument(_AS_THERE, None)
    arguments: Mapping[str, Any] | None = argument("Any other arguments of that tool.", None)

    @property
    def needs_network(self) -> bool:
        return not all(map(is_result_path, self.options))


@tool(Arguments, positional=("path",))
def compare_options(workspace: Workspace, given: Arguments) -> Reply:
    """Say whether a design option helps: run one study for several scenarios, all judged by the first one's marks.

    Returns options (the totals of each), changes (those less the first one's) and elements, the largest change first,
    with their values of measure and their changes. Lower is better, except for available_flow.
    """
    if given.needs_network:
        result = _run(workspace, given)
    elif unused := given.stated(*_USUAL, "arguments") | given.loading:
        raise conflict_with_saved(min(unused))
    else:
        paths = (workspace.sandbox.find(path, {RESULT_SUFFIX}) for path in given.options)
        result = compare_studies(*paths, engine=workspace.engine)
    data = result.to_dict()
    del data["warnings"]
    return Reply(data | {"elements": Page(data["elements"], given.offset, given.limit)}, result.warnings)


def _run(workspace: Workspace, given: Arguments) -> OptionsResult:
    registry, name = workspace.engine.registry, given.study or "sweep"
    by_tool = {tool_for(each).name: each for each in registry.collect("studies").values()}
    study = by_tool.get(name) or registry.get("studies", name)
    stated = given.stated(*_USUAL) | dict(given.arguments or {})
    if unknown := stated.keys() - {*map(argument_name, own_options(study)), "fail"}:
        raise InputError.of("invalid_arguments", _("{study} takes no '{name}'.").format(study=name, name=min(unknown)))
    arguments = parse_arguments(tool_for(study), stated | given.stated(*fields_dict(NetworkInput)))
    result: OptionsResult = answer(study, workspace, arguments, given.options)
    return result
