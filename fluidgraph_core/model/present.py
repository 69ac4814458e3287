"""The present state: tank levels, link states, speeds and settings as they are measured when an outage starts."""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import evolve

from fluidgraph_core.diagnostics import InputError
from fluidgraph_core.language import _
from fluidgraph_core.model.elements import BASE, Link, Node, Scenario
from fluidgraph_core.model.network import Network
from fluidgraph_core.phrases import listing

MEASURABLE = ("level", "state", "speed", "setting")
Measurements = Mapping[str, Mapping[str, Any]]
"""By element and key, as in a scenario's `set`."""


def with_present(
    network: Network, scenario: str | Scenario | None, now: Measurements, actions: Iterable[str], time: float | None
) -> str | Scenario | None:
    """A scenario with what is measured at a `time`, None if there is no one time, and with further actions.

    A level that a what-if sets for a later time is such a measurement, since nobody means that of time zero by it.
    """
    now = merged_measurements([now])
    if time and (tanks := [name[:-6] for name in network.options.changed_by_data if name.endswith(".level")]):
        message = _("A table gives the level of {tanks}, which would be that of time zero and not of the time asked.")
        advice = _("Give today's levels with --now in place of --data.")
        raise InputError.of("invalid_table", message.format(tanks=listing(tanks)), advice)
    if time and isinstance(scenario, Scenario) and scenario.is_what_if:
        levels = {id: {"level": values["level"]} for id, values in scenario.set.items() if "level" in values}
        others = {id: {key: values[key] for key in values if key != "level"} for id, values in scenario.set.items()}
        scenario = evolve(scenario, set={id: values for id, values in others.items() if values}) if levels else scenario
        now = merged_measurements([levels, now])
    if now and time is None:
        message = _("The present state needs the one time at which it holds.")
        raise InputError.of("invalid_time", message, _("Say what time it is with --from, or with --at for an instant."))
    actions = (actions,) if isinstance(actions, str) else tuple(actions)
    if not (now or actions):
        return scenario
    if not isinstance(scenario, Scenario):
        scenario = Scenario(id=scenario or BASE, extends=scenario, set={})
    return evolve(scenario, now=merged_measurements([scenario.now or {}, now]), actions=(*scenario.actions, *actions))


def merged_measurements(parts: Iterable[Measurements]) -> Measurements:
    merged: dict[str, dict[str, Any]] = {}
    for part in parts:
        if not (isinstance(part, Mapping) and all(isinstance(values, Mapping) for values in part.values())):
            message = _("The present state is given by element and key.")
            advice = _("Write it as {example}.").format(example={"T4": {"level": "2 m"}})
            raise InputError.of("wrong_type", message, advice)
        for id, values in part.items():
            for key, value in values.items():
                if merged.setdefault(id, {}).setdefault(key, value) != value:
                    message = _("The present state gives {id} two values of {key}.").format(id=id, key=key)
                    raise InputError.of("contradictory_scenario", message, _("Keep one of them."))
    return merged


def check_measurable(element: Link | Node, values: Mapping[str, Any]) -> None:
    """What the rules of a scenario's `set` do not catch."""
    if others := [key for key in values if key not in MEASURABLE]:
        message = _("The {key} of {id} is no part of the present state.").format(key=others[0], id=element.id)
        advice = _("Give {keys} with --now, and other values with --set.").format(keys=listing(MEASURABLE))
        raise InputError.of("unknown_key", message, advice)
    if None in values.values():
        message = _("The present state of {id} lacks a value.").format(id=element.id)
        raise InputError.of("missing_key", message, _("Leave out what is not known."))
    if "level" in values and isinstance(element, Node) and element.level is not None and not element.stores:
        message = _("'{id}' has no size, so its level never changes.").format(id=element.id)
        raise InputError.of("invalid_tank_levels", message, _("Give it another level in a scenario."))
    if element.proposed:
        message = _("'{id}' is only proposed, so it has no present state.").format(id=element.id)
        raise InputError.of("not_in_service", message, _("Build it first, in a scenario that opens it."))


def as_measured(network: Network, now: Mapping[int, Mapping[str, Any]]) -> Network:
    """At its instant. Unlike `Network.changed`, it leaves the controls to act on what is found."""
    elements: list[Any] = list(network.elements)
    for number, values in now.items():
        found = dict(values)
        if "speed" in found and not found["speed"]:
            found = {"state": "closed"}
        elif found.keys() & {"speed", "setting"}:
            found = {"state": "open", "regulating": True, **found}
        elements[number] = evolve(elements[number], **found)
    links, nodes = tuple(elements[: len(network.links)]), tuple(elements[len(network.links) :])
    return evolve(network, links=links, nodes=nodes, origin=network.origin or network)
