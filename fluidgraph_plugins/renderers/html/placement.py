"""Where each node goes on the map. A point is the complex number x + iy, and NaN where it is not known."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fluidgraph_core import InputError
from fluidgraph_core.language import _

Points = NDArray[np.complex128]
Ends = Sequence[tuple[int, int]]

_MOST_IN_RANKS = 60
"""Up to this many nodes, a network reads best as a diagram that runs from its sources to the right."""
_MOST_BY_STRESS = 400
"""Up to this many nodes, the layout that keeps distances best is also quick."""
_SETTINGS = {
    "dot": "rankdir=LR, nodesep=0.6, ranksep=0.8",
    "neato": "pack=30",
    "sfdp": "quadtree=fast, overlap=true",
}


def placed(given: Points, ends: Ends, sources: Sequence[int]) -> Points:
    """Nodes with coordinates stay where they are, and Graphviz lays out the rest."""
    missing = np.isnan(given)
    if not missing.any():
        return given
    if missing.all():
        return _laid_out(len(given), ends, sources)
    return _filled_in(given, ends)


def _laid_out(count: int, ends: Ends, sources: Sequence[int] = ()) -> Points:
    groups = list(_groups(count, ends, sources))
    turn = {node: position for position, node in enumerate(node for group in groups for node in group)}
    edges = sorted({(a, b) if turn[a] < turn[b] else (b, a) for a, b in ends if a != b})
    program = "dot" if sources and count <= _MOST_IN_RANKS else "neato" if count <= _MOST_BY_STRESS else "sfdp"
    if program == "sfdp":  # it packs separate parts too slowly, so they hang from one node that is not drawn
        edges += [(count, group[0]) for group in groups]
    statements = [
        f"graph [splines=none, {_SETTINGS[program]}]",
        'node [shape=point, label=""]',
        *map(str, range(count)),
        *(f"{a} -> {b}" for a, b in edges),
    ]
    return _graphviz(program, "digraph {" + "\n".join(statements) + "}")[:count]


def _graphviz(program: str, graph: str) -> Points:
    """A process of its own, as Graphviz keeps random state from one layout to the next and writes to stderr."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("run_graphviz.py")), program]
    run = subprocess.run(command, input=graph, capture_output=True, text=True, check=False)
    if run.returncode:
        message = _("Graphviz could not lay out the nodes that have no coordinates: {cause}")
        cause = run.stderr.strip().rpartition("\n")[2] or run.returncode
        suggestion = _("Install pygraphviz 2 or later, or give every node an x and a y.")
        raise InputError.of("layout_failed", message.format(cause=cause), suggestion)
    return np.array([complex(*point) for point in json.loads(run.stdout)])


def _groups(count: int, ends: Ends, first: Sequence[int] = ()) -> Iterator[list[int]]:
    """The connected parts, each in the order of a walk outward from those of `first` that it holds."""
    around: list[list[int]] = [[] for _node in range(count)]
    for a, b in ends:
        around[a].append(b)
        around[b].append(a)
    seen: set[int] = set()
    for group in (list(first), *([node] for node in range(count))):
        if group and group[0] not in seen:
            seen.update(group)
            for node in group:
                fresh = [other for other in dict.fromkeys(around[node]) if other not in seen]
                seen.update(fresh)
                group += fresh
            yield group


def _filled_in(given: Points, ends: Ends) -> Points:
    """Lay out each patch of unplaced nodes with the placed ones that it touches, and fit it onto those."""
    known, points = ~np.isnan(given), given.copy()
    nodes = np.flatnonzero(~known).tolist()
    numbers = {node: number for number, node in enumerate(nodes)}
    edges = []
    for link in ends:
        if not known[list(link)].all():
            # A placed node is copied for each link, so that it joins no two patches.
            a, b = (numbers.get(node, len(nodes)) for node in link)
            nodes += [node for node in link if known[node]]
            edges.append((a, b))
    sketch, originals = _laid_out(len(nodes), edges), np.array(nodes)
    spacing, centre = _usual_length(given, ends) or _spread(given[known]), given[known].mean()
    scale = spacing / (_usual_length(sketch, edges) or 1.0)
    beside = given[known].real.max() + spacing + 1j * centre.imag
    for patch in _groups(len(nodes), edges):
        members, shape = originals[patch], sketch[patch] * scale
        held = known[members]
        targets = given[members[held]]
        if len(set(targets)) == len(patch) - 1 > 1:  # a lone node between placed ones
            shape[~held] = targets.mean()
        elif held.any():
            shape = _fitted(shape, held, targets, patch[0])
        else:
            shape += beside - shape.real.min() - 1j * shape.imag.mean()
            beside += np.ptp(shape.real) + spacing
        points[members[~held]] = shape[~held]
    return points


def _fitted(shape: Points, held: NDArray[np.bool_], targets: Points, number: int) -> Points:
    """Move, turn and scale a shape so that its held points come nearest to their targets."""
    shape = shape - shape[held].mean()
    offsets, spread = targets - targets.mean(), np.vdot(shape[held], shape[held])
    if (targets != targets[0]).any() and spread:
        turn = np.vdot(shape[held], offsets) / spread
    else:  # one point fixes no direction, so patches take turns by the golden angle and do not cover each other
        turn = np.exp(2.4j * (number + 1) - 1j * np.angle(shape.mean()))
    return np.asarray(targets.mean() + turn * shape)


def _usual_length(points: Points, ends: Ends) -> float:
    a, b = np.array(ends, int).reshape(-1, 2).T
    lengths = np.abs(points[a] - points[b])
    return float(np.median(lengths[lengths > 0])) if (lengths > 0).any() else 0.0


def _spread(points: Points) -> float:
    return float(np.abs(points - points.mean()).mean() / np.sqrt(len(points))) or 1.0
