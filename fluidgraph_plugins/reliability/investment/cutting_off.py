"""The customers whom shutting a segment is sure to cut off, for very many segments at once.

An integer holds a bit for each segment.
"""

from collections import deque
from collections.abc import Mapping

import numpy as np

from fluidgraph_core.arrays import Flags, Floats
from fluidgraph_plugins.outages import RunEvaluator
from fluidgraph_plugins.reliability.renewal.consequences import Consequences


def sure_customers(found: Consequences) -> Floats:
    """By node: those who always draw and are served in normal running, so that no hour without water is excused."""
    evaluator = found.evaluator
    counts = found.customers.copy()
    counts[evaluator.baseline.marks.weak] = 0.0
    if isinstance(evaluator, RunEvaluator):
        counts *= (evaluator.normal.required > 0).all(axis=0)
    nodes, by_node = evaluator.network.graph.drawing(evaluator.loads), np.zeros(len(evaluator.network.nodes))
    by_node[nodes] = counts[: len(nodes)]
    return by_node


def customers_cut_off(found: Consequences, stopped: Mapping[int, int], segments: int) -> Floats:
    """`stopped` gives, for an element, the segments that stop it. Any source or inflow counts as a supply."""
    network, every = found.evaluator.network, (1 << segments) - 1
    links, usable = len(network.links), set(found.evaluator.candidates.tolist())
    supplied = [0] * len(network.nodes)
    for number, node in enumerate(network.nodes):
        if links + number in usable or min(node.demand or 0.0, *(each.flow for each in node.demands), 0.0) < 0:
            supplied[number] = every & ~stopped.get(links + number, 0)
    ways: list[list[tuple[int, int]]] = [[] for _node in network.nodes]
    for link, (start, end) in enumerate(network.graph.ends):
        if link in usable:
            ways[start].append((link, end))
            ways[end].append((link, start))
    queue = deque(node for node, some in enumerate(supplied) if some)
    waiting = set(queue)
    while queue:
        waiting.remove(node_number := queue.popleft())
        for link, other in ways[node_number]:
            passing = supplied[node_number] & ~stopped[link] if link in stopped else supplied[node_number]
            if (more := supplied[other] | passing) != supplied[other]:
                supplied[other] = more
                if other not in waiting:
                    waiting.add(other)
                    queue.append(other)
    total = np.zeros(segments)
    for count, some in zip(sure_customers(found).tolist(), supplied, strict=True):
        if count and some != every:
            total += count * ~as_flags(some, segments)
    return total


def as_flags(bits: int, count: int) -> Flags:
    packed = np.frombuffer(bits.to_bytes(-(-count // 8), "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(bool)


def as_bits(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
