"""The one rule by which loads are judged, in an analysis and in a sweep alike."""

from enum import IntEnum

import numpy as np
from attrs import frozen

from fluidgraph_core.arrays import Codes, Flags, Floats
from fluidgraph_core.model.network import Network
from fluidgraph_core.model.treatment import needs_treatment
from fluidgraph_core.results.state import State


class Status(IntEnum):
    """From best to worst. A load is in service below `LOW_FLOW`."""

    NORMAL = 0
    UNRATED = 1
    LOW_FLOW = 2
    HIGH_PRESSURE = 3
    """Only for a load that lacks nothing."""
    LOW_PRESSURE = 4
    UNREACHABLE = 5
    UNSUPPORTED = 6


_ROUNDING = 1e-9
_PRESSURE_ROUNDING = 1e-4


@frozen(eq=False)
class PassMarks:
    """By load: the least that passes, rounding error allowed for, and the status of a load that does pass."""

    pressure: Floats
    flow: Floats
    passed: Codes


def least_pressure(stated: Floats, otherwise: float) -> Floats:
    return np.where(np.isnan(stated), otherwise, stated) * (1 - _ROUNDING) - _PRESSURE_ROUNDING


def most_pressure(stated: Floats) -> Floats:
    """NaN where none is stated."""
    return stated * (1 + _ROUNDING) + _PRESSURE_ROUNDING


def least_flow(stated: Floats, otherwise: Floats | float) -> Floats:
    return np.where(np.isnan(stated), otherwise, stated) * (1 - _ROUNDING)


def marks_of(network: Network) -> PassMarks:
    instant = network.instant
    # With no stated mark, a negative pressure still fails, and so does a fixed demand that is cut back.
    return PassMarks(
        least_pressure(instant.min_pressure, 0.0),
        least_flow(instant.min_flow, instant.required_flow if network.options.demand_model == "fixed" else 0.0),
        np.where(np.isnan(instant.min_pressure) & ~instant.is_exchanger, Status.UNRATED, Status.NORMAL).astype(
            np.uint8
        ),
    )


def received(network: Network, state: State) -> Floats:
    """By load: the flow that it gets, or NaN if it is cut off. In an exchanger, reverse flow counts as none."""
    instant, exchangers = network.instant, network.graph.exchangers
    flow = np.where(state.supplied, state.delivered, np.nan)[instant.loads]
    if len(exchangers):
        through = state.flow[exchangers].clip(0)
        flow[instant.is_exchanger] = np.where(np.isin(exchangers, state.stranded), np.nan, through)
    return flow


def useful_flows(network: Network, state: State) -> Floats:
    """By load: the part of what it receives that a plant unit has treated, or all in a circuit that has none."""
    flow, graph, loads = received(network, state), network.graph, network.instant.loads
    if len(graph.plant_units):
        elements = np.append(graph.drawing(loads) + len(network.links), graph.exchangers).tolist()
        flow *= np.where(needs_treatment(network, loads), [state.treated.get(each, 0.0) for each in elements], 1.0)
    return flow


def too_high(network: Network, state: State) -> Flags:
    return state.pressure[network.instant.loads] > most_pressure(network.instant.max_pressure)


def shortfalls(network: Network, state: State) -> tuple[Flags, Flags]:
    """By load: whether pressure, and whether flow, misses its mark. A supplied node with no pressure misses it."""
    instant, marks = network.instant, network.derived(marks_of)
    passes = (state.pressure[instant.loads] >= marks.pressure) | instant.is_exchanger
    return ~passes, useful_flows(network, state) < marks.flow


def statuses_of(network: Network, state: State) -> Codes:
    low_pressure, low_flow = shortfalls(network, state)
    statuses = network.derived(marks_of).passed.copy()
    statuses[too_high(network, state)] = Status.HIGH_PRESSURE
    statuses[low_flow] = Status.LOW_FLOW
    statuses[low_pressure] = Status.LOW_PRESSURE
    statuses[np.isnan(received(network, state))] = Status.UNREACHABLE
    return statuses
