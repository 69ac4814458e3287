"""Room for the steps and the states that the time loop writes down, and cutting and joining them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fluidgraph_plugins.solvers.looped.kernels.schedule import History, States
from fluidgraph_plugins.solvers.looped.planning import Model

MAX_BYTES = 2 * 10**9
_BY_STEP = [name for name in History._fields if name not in ("since", "states", "elevation", "weight")]


def new_states(model: Model, rows: int) -> States:
    """Memory is taken only as they are written."""
    tanks, actuators, devices = (
        (rows, len(each)) for each in (model.plan.tanks, model.cold.variant, model.plan.devices)
    )
    variant, pending, cause = np.empty((3, *actuators), np.int32)
    return States(
        np.empty(tanks), np.empty(tanks), variant, pending, cause, np.empty(devices, np.uint8), np.empty(devices)
    )


def most_steps(model: Model) -> int:
    return MAX_BYTES // bytes_in(new_history(model, 0, 1))


def new_history(model: Model, since: int, steps: int) -> History:
    network, by_load = model.network, (steps, len(model.scope.loads))
    return History(
        since=since,
        times=np.empty(steps, np.int64),
        changes=np.empty(steps, np.int64),
        lost=np.empty(steps),
        pressure=np.empty((steps, len(network.nodes)), np.float32),
        flow=np.empty((steps, len(network.links)), np.float32),
        required=np.empty(by_load, np.float32),
        delivered=np.empty(by_load, np.float32),
        status=np.empty(by_load, np.uint8),
        pump_doubts=np.empty((steps, len(model.plan.plant.pumps)), np.uint8),
        states=new_states(model, steps),
        elevation=network.instant.elevation,
        weight=network.instant.weight,
    )


def bytes_in(history: History) -> int:
    return sum(int(table.nbytes) for table in (*(getattr(history, name) for name in _BY_STEP), *history.states))


def part(history: History, first: int, last: int) -> History:
    return _by_table(lambda table: table[first:last], history)


def joined(first: History, second: History) -> History:
    return _by_table(lambda *tables: np.concatenate(tables), first, second) if len(first.times) else second


def _by_table(combine: Callable[..., Any], *histories: History) -> History:
    tables = {name: combine(*(getattr(history, name) for history in histories)) for name in _BY_STEP}
    states = States._make(map(combine, *(history.states for history in histories)))
    return histories[0]._replace(**tables, states=states)
