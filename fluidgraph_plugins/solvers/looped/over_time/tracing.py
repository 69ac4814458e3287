"""The steps that the time loop writes down, and what they come to: a trace with its events, or a network."""

from typing import Any

import numpy as np
from attrs import evolve

from fluidgraph_core import InputError, Network
from fluidgraph_core.arrays import Floats
from fluidgraph_core.language import _
from fluidgraph_plugins.outages import StateChange
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.schedule import BY_PATTERN, History
from fluidgraph_plugins.solvers.looped.planning import Model
from fluidgraph_plugins.solvers.looped.tanks import levels_at

MAX_BYTES = 2 * 10**9
_BY_STEP = [name for name in History._fields if name not in ("since", "elevation", "weight")]


def new_history(model: Model, since: int, steps: int) -> History:
    """Room for some steps. Memory is taken only as they are written."""
    network, plan = model.network, model.plan
    loads, tanks, actuators = len(model.scope.loads), len(plan.tanks), len(model.cold.variant)
    columns = {
        "pressure": (len(network.nodes), np.float32),
        "flow": (len(network.links), np.float32),
        "required": (loads, np.float32),
        "delivered": (loads, np.float32),
        "status": (loads, np.uint8),
        "volume": (tanks, float),
        "inflow": (tanks, float),
        "variant": (actuators, np.int32),
        "cause": (actuators, np.int32),
        "mode": (len(plan.devices), np.uint8),
    }
    most = MAX_BYTES // (16 + sum(count * np.dtype(kind).itemsize for count, kind in columns.values()))
    if steps > 2 * most:
        message = _("The run has more steps than the {most} that can be kept of this network.").format(most=most)
        raise InputError.of("run_too_long", message, _("Choose a shorter run, or longer time steps."))
    tables = {name: np.empty((steps, count), kind) for name, (count, kind) in columns.items()}
    tables["status"] = np.zeros((steps, loads), np.uint8)  # only those of failing loads are written
    times, changes = np.empty((2, steps), np.int64)
    return History(since, times, changes, **tables, elevation=network.instant.elevation, weight=network.instant.weight)


def part(history: History, first: int, last: int) -> History:
    return history._replace(**{name: getattr(history, name)[first:last] for name in _BY_STEP})


def joined(first: History, second: History) -> History:
    if not len(first.times):
        return second
    both: dict[str, Any] = {k: np.concatenate([getattr(first, k), getattr(second, k)]) for k in _BY_STEP}
    return first._replace(**both)


def levels_in(model: Model, volumes: Floats) -> Floats:
    """By [step, tank]."""
    levels = np.empty_like(volumes)
    for t, node in enumerate(model.scope.equipment.tanks):
        levels[:, t] = levels_at(model.network.nodes[node], volumes[:, t])
    return levels


def events_in(model: Model, history: History) -> list[StateChange]:
    """What commands changed, and when tanks reached their limits."""
    network, equipment, times, events = model.network, model.scope.equipment, history.times.tolist(), []
    for row, a in np.argwhere(history.variant[1:] != history.variant[:-1]).tolist():
        variant, cause = int(history.variant[row + 1, a]), int(history.cause[row + 1, a])
        if link := equipment.variant_links[variant]:
            rule_setting = float(model.plan.variants["rule_setting"][variant])
            setting = rule_setting if link.is_on and rule_setting == rule_setting else None
            state = (
                "closed" if not link.is_on else "active" if setting is not None and link.setting is not None else "open"
            )
            rule = cause - len(network.controls)
            why = ("pattern", -1) if cause == BY_PATTERN else ("control", cause) if rule < 0 else ("rule", rule)
            duty = equipment.covers.get(variant, equipment.covers.get(int(history.variant[row, a])))
            why = why if duty is None else ("standby", duty)
            events.append(StateChange(times[row + 1], equipment.element_of(link), state, setting, *why))
    tanks = model.plan.tanks
    for state, there in (
        ("empty", history.volume <= tanks["empty_below"]),
        ("full", history.volume >= tanks["full_above"]),
    ):
        for row, t in np.argwhere(there[1:] & ~there[:-1]).tolist():
            events.append(StateChange(times[row + 1], len(network.links) + equipment.tanks[t], state, None, "limit"))
    return sorted(events, key=lambda event: (event.time, event.cause != "limit"))


def network_in(model: Model, inputs: r.Inputs, seconds: int) -> Network:
    """The network with its tanks and links as some inputs have them."""
    network, equipment = model.network, model.scope.equipment
    links, nodes = list(network.links), list(network.nodes)
    for variant in inputs.variant.tolist():
        now = equipment.variant_links[variant]
        if now is None:
            continue
        number = equipment.element_of(now)
        if variant in equipment.covers:  # it stays a standby, and starts again for the same reason
            now = evolve(now, state="closed")
        if number >= len(links):
            nodes[number - len(links)] = evolve(nodes[number - len(links)], state=now.state)
        else:
            working = {"state": now.state, "speed": now.speed, "setting": now.setting, "regulating": now.regulating}
            links[number] = evolve(links[number], **working)
    for node, level in zip(equipment.tanks, levels_in(model, inputs.volume[np.newaxis])[0].tolist(), strict=True):
        nodes[node] = evolve(nodes[node], level=level)
    return evolve(network, links=tuple(links), nodes=tuple(nodes), at=float(seconds), origin=network)
