"""Pressures, heads, flows and statuses over the steps of a run, with a column for each element."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from fluidgraph_core import InputError, LinkState, Network, Solved, Status
from fluidgraph_core.arrays import Floats, nullable
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_plugins.outages import Trace
from fluidgraph_plugins.reporting import Column, Table
from fluidgraph_plugins.reporting.display import Kind

Ids = Iterable[str] | None
Columns = dict[str, NDArray[Any]]
"""By id, a value for each of the run's times. NaN is null."""


@frozen(slots=False, eq=False)
class Series:
    network: Network
    trace: Trace
    solved_at: Callable[[int], Solved]

    def pressures(self, nodes: Ids = None) -> Columns:
        return _picked(self.trace.pressure, self.network.graph.node_index, nodes, "node")

    def heads(self, nodes: Ids = None) -> Columns:
        instant = self.network.instant
        weight = instant.weight if self.network.fluid.density else np.nan
        return _picked(instant.elevation + self.trace.pressure / weight, self.network.graph.node_index, nodes, "node")

    def flows(self, links: Ids = None) -> Columns:
        return _picked(self.trace.flow, self.network.graph.link_index, links, "link")

    def statuses(self, elements: Ids = None) -> Columns:
        graph, numbers = self.network.graph, self.trace.loads.tolist()
        links = len(graph.link_ids)
        drawing = len(graph.drawing(self.trace.loads))  # an exchanger is among the links
        loads = {links + node: load for load, node in enumerate(numbers[:drawing])}
        wanted = {graph.references[number]: number for number in (*range(links), *loads)}
        if elements is not None:
            wanted = {id: self.network.find(id) for id in _listed(elements)}
        verdicts = np.array([Status(code).name for code in range(len(Status))], object)
        found = {}
        for id, number in wanted.items():
            if number >= links and number not in loads:
                raise InputError.of("unknown_target", _("'{id}' is neither a link nor a load.").format(id=id))
            found[id] = (
                self._link_states[:, number] if number < links else verdicts[self.trace.statuses[:, loads[number]]]
            )
        return found

    @cached_property
    def _link_states(self) -> NDArray[Any]:
        """A run keeps only what was commanded, so each step is solved again to see which valves throttle or shut."""
        names = np.array([state.name.lower() for state in LinkState], object)
        states = np.full(self.trace.flow.shape, None, object)
        for step, time in enumerate(self.trace.times.tolist()):
            if (solved := self.solved_at(time)).obstacle is None:
                states[step] = names[solved.state.link_state]
                states[step, [link for link in solved.situation.failed if link < len(self.network.links)]] = "failed"
        return states

    @property
    def tables(self) -> dict[str, Callable[[], Table]]:
        return {
            "pressures": lambda: self._table(self.pressures(), "pressure"),
            "heads": lambda: self._table(self.heads(), "length"),
            "flows": lambda: self._table(self.flows(), "flow"),
            "statuses": lambda: self._table(self.statuses(), "text"),
        }

    def _table(self, columns: Columns, kind: Kind) -> Table:
        headings = [Column("time", _("Time"), "time"), *(Column(id + " " * (id == "time"), id, kind) for id in columns)]
        cells = (column.tolist() if kind == "text" else nullable(column) for column in columns.values())
        return Table(headings, list(zip(self.trace.times.tolist(), *cells, strict=True)))


def _listed(ids: Iterable[str]) -> list[str]:
    return [*map(str, ids)] if isinstance(ids, Iterable) and not isinstance(ids, str) else [str(ids)]


def _picked(table: Floats, index: Mapping[str, int], ids: Ids, kind: str) -> Columns:
    found = {}
    for id in index if ids is None else _listed(ids):
        if (number := index.get(id, index.get(id.removeprefix(f"{kind}:")))) is None:
            message = _("The network has no node '{id}'.") if kind == "node" else _("The network has no link '{id}'.")
            raise InputError.of("unknown_target", message.format(id=id), did_you_mean(nearest(id, index)))
        found[id] = table[:, number].astype(float)
    return found
