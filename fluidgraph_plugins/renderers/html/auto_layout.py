"""The layout of a network without coordinates. A point is the complex number x + iy."""

import json
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fluidgraph_core import InputError
from fluidgraph_core.language import _
from fluidgraph_core.model import groups, neighbours_of, walk

Points = NDArray[np.complex128]
Ends = Sequence[tuple[int, int]]

_MOST_IN_RANKS = 60
"""Up to this many nodes, a network reads best as a diagram that runs from its sources to the right."""
_MOST_BY_STRESS = 400
"""Up to this many nodes, the layout that keeps distances best is also quick."""
_LONGEST_RUN = 6
"""The most links in series that a large layout takes as one."""
_SETTINGS = {
    "dot": "rankdir=LR, nodesep=0.6, ranksep=0.8",
    "neato": "pack=30",
    "sfdp": "quadtree=fast, overlap=true",
}


def laid_out(count: int, ends: Ends, sources: Sequence[int] = ()) -> Points:
    parts = list(groups_of(count, ends, sources))
    turn = {node: position for position, node in enumerate(node for group in parts for node in group)}
    edges = sorted({(a, b) if turn[a] < turn[b] else (b, a) for a, b in ends if a != b})
    if not find_spec("pygraphviz"):
        return _as_tree(list(turn), edges, sources)
    program = "dot" if sources and count <= _MOST_IN_RANKS else "neato" if count <= _MOST_BY_STRESS else "sfdp"
    if program != "sfdp":
        return _graphviz(program, range(count), edges)
    # It packs separate parts too slowly, so they hang from one node that is not drawn.
    return _by_skeleton(count + 1, edges + [(count, group[0]) for group in parts])[:count]


def _as_tree(order: Sequence[int], edges: Ends, sources: Sequence[int]) -> Points:
    """Each node stands to the right of the first that leads to it, and midway between the ends of its own branches."""
    root = len(order)
    parent, rows, roots = [root] * root, [0] * (root + 1), set(sources)
    turn = np.argsort(order).tolist()
    for a, b in sorted(edges, key=lambda edge: -turn[edge[0]]):
        parent[b] = root if b in roots else a
    for node in reversed(order):
        rows[node] = rows[node] or 1
        rows[parent[node]] += rows[node]
    x, y, free_row = np.zeros((3, root + 1))
    for node in order:
        x[node], free_row[node] = x[parent[node]] + 1, free_row[parent[node]]
        y[node] = free_row[node] + rows[node] / 2
        free_row[parent[node]] += rows[node]
    return np.asarray(x * max(1, rows[root] / x.max()) - 1j * y)[:root]


def _by_skeleton(count: int, edges: Ends) -> Points:
    """Most nodes of a city only continue a pipe. They stay out of the layout and are then spaced along their runs."""
    spans: dict[int, dict[int, int]] = {node: {} for node in range(count)}
    for a, b in edges:
        spans[a][b] = spans[b][a] = 1
    between = []
    for node in range(count):
        if len(spans[node]) == 2:
            (a, before), (b, after) = spans[node].items()
            if b not in spans[a] and before + after <= _LONGEST_RUN:
                del spans[node], spans[a][node], spans[b][node]
                spans[a][b] = spans[b][a] = before + after
                between.append((node, a, b, before / (before + after)))
    points = np.empty(count, complex)
    points[list(spans)] = _graphviz("sfdp", spans, [(a, b) for a in spans for b in spans[a] if a < b])
    for node, a, b, share in reversed(between):
        points[node] = points[a] + share * (points[b] - points[a])
    return points


def _graphviz(program: str, nodes: Iterable[int], edges: Ends) -> Points:
    """A process of its own, as Graphviz keeps random state from one layout to the next and writes to stderr."""
    statements = [
        f"graph [splines=none, {_SETTINGS[program]}]",
        'node [shape=point, label=""]',
        *map(str, nodes),
        *(f"{a} -> {b}" for a, b in edges),
    ]
    graph = "digraph {" + "\n".join(statements) + "}"
    command = [sys.executable, "-P", str(Path(__file__).with_name("run_graphviz.py")), program]
    run = subprocess.run(command, input=graph, capture_output=True, text=True, check=False)
    if run.returncode:
        message = _("Graphviz could not lay out the nodes that have no coordinates: {cause}")
        cause = run.stderr.strip().rpartition("\n")[2] or run.returncode
        suggestion = _("Install pygraphviz 2 or later, or give every node an x and a y.")
        raise InputError.of("layout_failed", message.format(cause=cause), suggestion)
    return np.array([complex(*point) for point in json.loads(run.stdout)])


def groups_of(count: int, ends: Ends, first: Sequence[int] = ()) -> Iterator[list[int]]:
    """The connected parts, each in the order of a walk outward from those of `first` that it holds."""
    neighbours = neighbours_of(count, ends)
    if led := walk(neighbours, first):
        yield list(led)
    yield from map(list, groups(neighbours, (node for node in range(count) if node not in led)))
