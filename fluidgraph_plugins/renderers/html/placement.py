"""Where each node goes on the map. A point is the complex number x + iy, and NaN where it is not known."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fluidgraph_plugins.renderers.html.auto_layout import Ends, Points, groups_of, laid_out


def placed(given: Points, ends: Ends, sources: Sequence[int]) -> Points:
    """Nodes with coordinates stay where they are, and the rest are laid out."""
    missing = np.isnan(given)
    if not missing.any():
        return given
    if missing.all():
        return laid_out(len(given), ends, sources)
    return _filled_in(given, ends)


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
    sketch, originals = laid_out(len(nodes), edges), np.array(nodes)
    spacing, centre = _usual_length(given, ends) or _spread(given[known]), given[known].mean()
    scale = spacing / (_usual_length(sketch, edges) or 1.0)
    beside = given[known].real.max() + spacing + 1j * centre.imag
    for patch in groups_of(len(nodes), edges):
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
