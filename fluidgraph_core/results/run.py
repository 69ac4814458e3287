"""A whole run as columns: what the rules on running are given."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
from attrs import field, frozen

from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.diagnostics import Span
from fluidgraph_core.model.elements import Link
from fluidgraph_core.model.network import Network


@frozen(slots=False, eq=False, kw_only=True)
class Run:
    """Tables are by [step, node] or [step, link], in the network's order and in SI units, with NaN for null.

    Each step holds from its time to the next. A network that does not change with time has one step.
    """

    network: Network
    times: Ints
    pressure: Floats
    flow: Floats
    loads: Ints
    """The nodes that ever draw water."""
    required: Floats
    """[step, load]"""
    tanks: Ints
    """The nodes whose level moves."""
    levels: Floats
    """[step, tank]"""
    is_complete: bool = True
    """False if it could not be solved to its end, so that nothing follows from what never happened."""
    _switched: Mapping[int, Flags] = field(factory=dict)
    _settings: Mapping[int, Floats] = field(factory=dict)

    def is_on(self, link: int) -> Flags:
        """By step: whether controls, rules and outages leave a link open and, if a pump, turning."""
        if link in self._switched:
            return self._switched[link]
        return np.full(len(self.times), self.network.instant.links[link].is_on)

    def setting(self, link: int) -> Floats:
        """By step: a pump's speed, or a valve's setting; NaN while a valve is held open or a pump sets its own."""
        if link in self._settings:
            return self._settings[link]
        return np.full(len(self.times), setting_of(self.network.instant.links[link]))

    @cached_property
    def durations(self) -> Floats:
        """By step: how long it holds. The last one has no length."""
        return np.diff(self.times, append=self.times[-1:]).astype(float)

    @cached_property
    def velocity(self) -> Floats:
        """NaN where a link states no diameter."""
        velocity: Floats = np.abs(self.flow) / self.network.instant.bore_area.astype(self.flow.dtype)
        return velocity

    def loss(self, links: Ints | list[int]) -> Floats:
        """[step, link]: the pressure that some links lose from start to end, apart from height."""
        graph, instant = self.network.graph, self.network.instant
        start, end = graph.start[links], graph.end[links]
        fall = instant.weight * (instant.elevation[start] - instant.elevation[end])
        loss: Floats = self.pressure[:, start] - self.pressure[:, end] + fall.astype(self.pressure.dtype)
        return loss

    def inflow(self, nodes: list[int]) -> Floats:
        """[step, node]: what the links bring to some nodes, less what they take away."""
        graph, inflow = self.network.graph, np.zeros((len(self.times), len(nodes)))
        for column, node in enumerate(nodes):
            for link, _other in graph.neighbours[node]:
                inflow[:, column] += np.nan_to_num(self.flow[:, link]) * (1 if graph.end[link] == node else -1)
        return inflow

    def span(self, holds: Flags) -> Span | None:
        """When something that is given by step first holds, and for how long in all. None if it never does."""
        return Span(float(self.times[holds.argmax()]), float(self.durations @ holds)) if holds.any() else None

    def above(self, table: Floats, limit: float | Floats) -> Iterator[tuple[int, float, Span]]:
        """Each column that ever passes a limit, with its highest value and when. The highest comes first."""
        over = table > limit
        columns = np.flatnonzero(over.any(axis=0))
        if len(columns):
            over = over[:, columns]
            peaks = np.where(over, table[:, columns], -np.inf).max(axis=0)
            firsts, lasts = self.times[over.argmax(axis=0)], self.durations @ over
            for k in np.argsort(-peaks, kind="stable").tolist():
                yield columns.item(k), peaks.item(k), Span(float(firsts[k]), lasts.item(k))

    def below(self, table: Floats, limit: float | Floats) -> Iterator[tuple[int, float, Span]]:
        return ((column, -peak, span) for column, peak, span in self.above(-table, -limit))


def setting_of(link: Link) -> float:
    if link.type == "inline_pump":
        return link.speed
    return link.setting if link.setting is not None and link.regulating else np.nan
