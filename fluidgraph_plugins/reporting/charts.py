"""A chart in a report, for the formats that can draw one."""

from collections.abc import Mapping, Sequence

from attrs import field, frozen

from fluidgraph_plugins.reporting.display import Column


@frozen
class Chart:
    """Lines over one axis. Values are in the units of a table's cells, and None or NaN breaks a line."""

    across: Column
    up: Column
    positions: Sequence[float]
    lines: Mapping[str, Sequence[float | None]]
    """By name: a value for each position."""
    bands: Sequence[tuple[float, float, str]] = field(default=(), kw_only=True)
    """Stretches of positions to shade, such as an outage: from, to, and a word or two."""
    marks: Sequence[tuple[float, str]] = field(default=(), kw_only=True)
    """Positions to point out, such as the best hour, each with a word or two."""
    stepped: bool = field(default=False, kw_only=True)
    """Whether each value holds until the next position."""
