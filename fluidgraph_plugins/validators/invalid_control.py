from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import Row
from fluidgraph_core.language import _
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.phrases import listing

_ACTIONS = ("state", "setting")
_LEVELS = ("level_above", "level_below")
_PRESSURES = ("pressure_above", "pressure_below")
_CONDITIONS = ("time", "clock_time", *_LEVELS, *_PRESSURES)
_WITHOUT_SETTING = ("pipe", "valve", "gpv", "exchanger", *SOURCE_TYPES)


@validator("invalid_control")
def invalid_control(document: Document) -> Iterator[Problem]:
    """A control, or a rule's action, does not have one action and one condition that fit its link and its node.

    ## Why
    The action is a `state` or, for a pump or a control valve, a `setting`. The condition is a `time`, a `clock_time`,
    or a `node` with one limit: a level for a tank or a reservoir, a pressure for a junction or a load. Only a pressure
    control takes a `delay`. A control's `link` may name a source. Only the flow opens and closes a check valve.

    ## Example
    ```toml
    controls = [{ link = "V1", state = "closed", node = "J1", level_below = "2 m" }]
    ```

    ## Fix
    ```toml
    controls = [{ link = "V1", state = "closed", node = "J1", pressure_below = "2 bar" }]
    ```
    """
    for command in (row for table in ("controls", "then", "else") for row in document.rows[table]):
        yield from _exactly_one(command, _ACTIONS, _("A control needs exactly one action."))
        if link := document.references.links.get(command.values.get("link", "")):
            yield from _link_problems(command, link)
    for control in document.rows["controls"]:
        for node in document.references.matches(control.values.get("link", ""))[:1]:
            yield from _source_problems(control, node) if node.path[0] == "nodes" else ()
        yield from _exactly_one(control, _CONDITIONS, _("A control needs exactly one condition."))
        yield from _node_problems(control, document.references.nodes.get(control.values.get("node", "")))


def _exactly_one(control: Row, keys: tuple[str, ...], message: str) -> Iterator[Problem]:
    if sum(map(control.states, keys)) != 1:
        yield Problem(message, control.path, _("Give one of: {names}.").format(names=listing(keys)))


def _link_problems(control: Row, link: Row) -> Iterator[Problem]:
    if link.type == "check" or link.values.get("check_valve"):
        message = _("'{name}' is a check valve, which only the flow opens and closes.").format(name=link.name)
        yield Problem(message, control.path_of("link"), _("Control another link, or delete the control."))
    elif link.type in _WITHOUT_SETTING and control.states("setting"):
        message = _("'{name}' has no setting to change.").format(name=link.name)
        yield Problem(message, control.path_of("setting"), _("Give the control a state instead."))


def _source_problems(control: Row, node: Row) -> Iterator[Problem]:
    if node.type in ("junction", "load"):
        message = _("'{name}' is neither a link nor a source, so no control can act on it.").format(name=node.name)
        yield Problem(message, control.path_of("link"), _("Name the link that leads to it."))
    else:
        yield from _link_problems(control, node)


def _node_problems(control: Row, node: Row | None) -> Iterator[Problem]:
    limits = [key for key in (*_LEVELS, *_PRESSURES) if control.states(key)]
    if control.values.get("delay") and not any(map(control.states, _PRESSURES)):
        yield Problem(_("Only a pressure control takes a delay."), control.path_of("delay"), _("Delete the delay."))
    if limits and not control.states("node"):
        message = _("The control has a limit but no node to watch.")
        yield Problem(message, control.path, _("Add the key '{key}'.").format(key="node"), field="node")
    elif not limits and control.states("node") and any(map(control.states, _CONDITIONS)):
        yield Problem(_("A timed control watches no node."), control.path_of("node"), _("Delete the node or the time."))
    elif len(limits) == 1 and node and node.type:
        fitting = {"tank": _LEVELS, "reservoir": _LEVELS, "pump": ()}.get(node.type, _PRESSURES)
        if limits[0] not in fitting:
            message = _("{key} does not apply to '{name}', which is a {type}.")
            advice = _("Watch a tank's level or a junction's pressure.")
            yield Problem(
                message.format(key=limits[0], name=node.name, type=node.type), control.path_of(limits[0]), advice
            )
