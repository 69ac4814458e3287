"""What keeps a solved state from being believed: physics that cannot happen, or that the model does not cover."""

from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from fluidgraph_core.model.elements import Link
from fluidgraph_core.model.network import Network
from fluidgraph_core.results.state import State

DOUBTS = ("vacuum", "beyond_curve", "unknown_pressure")
VACUUM = -101_300.0
"""In pascals. Water does not pass a crest that stands lower."""
_RUN_OUT = 1.05

Doubted = Mapping[str, Sequence[int]]
"""Element numbers, by the code of a doubt."""


@frozen
class Doubt:
    code: str
    """One of `DOUBTS`."""
    elements: tuple[str, ...]
    """The nodes of a `vacuum`, and else pumps."""


def named_doubts(network: Network, doubted: Doubted) -> tuple[Doubt, ...]:
    name = network.graph.references.__getitem__
    return tuple(Doubt(code, tuple(map(name, doubted[code]))) for code in DOUBTS if doubted.get(code))


def max_flow(pump: Link) -> float:
    """At full speed, the most that its curve is trusted with. A single point stands for a curve to twice its flow."""
    return _RUN_OUT * pump.curve[-1][0] * (2 if len(pump.curve) == 1 else 1) if pump.curve else float("inf")


def doubted_in(network: Network, state: State) -> Doubted:
    """The lowest node comes first."""
    nodes = (state.pressure < VACUUM).nonzero()[0]
    nodes = nodes[state.pressure[nodes].argsort(kind="stable")] + len(network.links)
    return dict(zip(DOUBTS, (nodes.tolist(), list(_beyond_curve(network, state)), state.overlifting), strict=True))


def _beyond_curve(network: Network, state: State) -> Iterator[int]:
    for number in network.instant.links_by_type.get("inline_pump", ()):
        pump = state.commanded.get(number) or network.instant.links[number]
        if state.flow.item(number) > max_flow(pump) * pump.speed:
            yield number
