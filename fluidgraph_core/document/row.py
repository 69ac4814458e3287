"""One table of a file after reading: what validators look at."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from attrs import define

from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.document.schema import location_of

NO_ORIGINS: Mapping[str, KeyPath] = MappingProxyType({})


@define(eq=False)
class Row:
    path: KeyPath
    type: str | None
    """An element's type, where that is usable."""
    raw: Mapping[str, Any]
    """As written."""
    values: dict[str, Any]
    """The usable values alone: in SI units, keywords in lower case, `[defaults]` filled in."""
    faulty: frozenset[str] = frozenset()
    """Keys that were meant to be stated but are unusable. Another rule reports them, so conclude nothing."""
    origins: Mapping[str, KeyPath] = NO_ORIGINS
    """Where the defaults for this type of element are written."""
    rate_per_length: float | None = None
    """The failure rate of each metre, where that is what the file gives."""
    parent: "Row | None" = None
    """For an element as a scenario's `set` leaves it: the element before."""

    @property
    def id(self) -> str | None:
        return self.values.get("id")

    @property
    def name(self) -> str:
        """What a message calls the row."""
        return self.values.get("id") or location_of(self.path) or ""

    def states(self, key: str) -> bool:
        """Whether the row has a key, usable or not."""
        return key in self.values or key in self.faulty

    def path_of(self, key: str) -> KeyPath:
        """Where a value is written: in the row, or among the defaults. Failing both, the row's own path."""
        return (*self.path, key) if self.raw.get(key) is not None else self.origins.get(key, self.path)
