"""All the rows of a document, and which of them a name stands for."""

from functools import cached_property

from fluidgraph_core.document.row import Row
from fluidgraph_core.model.graph import named_by


def _by_id(rows: list[Row]) -> dict[str, Row]:
    """The first row with each id."""
    return {row.values["id"]: row for row in reversed(rows) if "id" in row.values}


class References:
    def __init__(self, rows: "Rows") -> None:
        self.links = _by_id(rows.links)
        self.nodes, self.groups, self.patterns, self.scenarios = (
            _by_id(rows[table]) for table in ("nodes", "groups", "patterns", "scenarios")
        )

    def matches(self, reference: str) -> list[Row]:
        """The elements that an id, `link:ID` or `node:ID` could mean."""
        links, nodes = named_by(reference, self.links, self.nodes)
        return links + nodes

    def element(self, reference: str) -> Row | None:
        """The one element that a reference means."""
        matches = self.matches(reference)
        return matches[0] if len(matches) == 1 else None


class Rows(dict[str, list[Row]]):
    """The rows of each table, whatever shape the input has. A table such as `[fluid]` has exactly one.

    `defaults` and `plugins` have a row for each of their sections; `when`, `then` and `else`, for those of all rules.
    """

    links: list[Row]
    variants: list[Row]
    """Each element as each scenario's `set` leaves it."""

    @cached_property
    def references(self) -> References:
        return References(self)
