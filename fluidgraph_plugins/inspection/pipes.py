"""The pipes' values as columns, beside those of their neighbours."""

import numpy as np

from fluidgraph_core import Network
from fluidgraph_core.arrays import Floats, floats

STUB = 3.0
"""In metres. Modellers join a tank or a pump by a pipe as short as this, and wide, so that it loses nothing."""


def pipe_column(network: Network, key: str) -> Floats:
    """By link; NaN for all but the pipes that state the key."""
    columns = network.derived(_columns)
    if key not in columns:
        columns[key] = floats([getattr(link, key) if link.type == "pipe" else None for link in network.links])
    return columns[key]


def _columns(network: Network) -> dict[str, Floats]:
    return {}


def highest_beside(network: Network, values: Floats) -> Floats:
    """[end, link]: the highest value among the other links at each end; NaN where none has one."""
    ends, both = np.concatenate([network.graph.start, network.graph.end]), np.tile(values, 2)
    first, second = np.full((2, len(network.nodes)), np.nan)
    np.fmax.at(first, ends, both)
    is_first = both == first[ends]
    np.fmax.at(second, ends[~is_first], both[~is_first])
    is_alone = np.bincount(ends[is_first], minlength=len(first))[ends] == 1
    beside: Floats = np.where(is_first & is_alone, second[ends], first[ends])
    return beside.reshape(2, -1)


def lowest_beside(network: Network, values: Floats) -> Floats:
    return -highest_beside(network, -values)


def sharing(values: Floats) -> Floats:
    """By link: how many have the same value. One that many share is the model's habit, and no slip."""
    _values, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return counts[places].astype(float)
