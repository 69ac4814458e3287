"""Which row a name in a file stands for."""

from collections.abc import Iterator

from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.document.row import Row
from fluidgraph_core.document.values import normal
from fluidgraph_core.model.graph import named_by


def _by_id(rows: list[Row]) -> dict[str, Row]:
    """The first row with each id."""
    return {row.values["id"]: row for row in reversed(rows) if "id" in row.values}


class References:
    def __init__(self, nodes: list[Row], links: list[Row], patterns: list[Row], scenarios: list[Row]) -> None:
        self.nodes, self.links, self.patterns, self.scenarios = map(_by_id, (nodes, links, patterns, scenarios))

    def matches(self, reference: str) -> list[Row]:
        """The elements that an id, `link:ID` or `node:ID` could mean."""
        links, nodes = named_by(reference, self.links, self.nodes)
        return links + nodes

    def element(self, reference: str) -> Row | None:
        """The one element that a reference means."""
        matches = self.matches(reference)
        return matches[0] if len(matches) == 1 else None


def targets(scenario: Row) -> Iterator[tuple[str, str, KeyPath]]:
    """Each reference of a scenario to an element: the key that holds it, the reference and its path."""
    for key in ("failed", "closed", "opened"):
        for index, reference in enumerate(scenario.values.get(key, ())):
            yield key, reference, (*scenario.path, key, index)
    if "set" in scenario.values:
        for written in map(str, scenario.raw["set"]):
            yield "set", normal(written), (*scenario.path, "set", written)
