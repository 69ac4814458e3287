"""A chart in a report, for the formats that can draw one."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from fluidgraph_plugins.reporting.display import Column


@frozen
class Chart:
    """Lines over one axis. Values are in the units of a table's cells, and None or NaN breaks a line."""

    across: Column
    up: Column
    positions: Sequence[float]
    lines: Mapping[str, Sequence[float | None]]
    """By name: a value for each position."""
