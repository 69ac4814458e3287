"""A network file as plain tables: what readers yield and validators see."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import Any

from attrs import define, field, frozen

from fluidgraph_core.diagnostics import Deferred, Diagnostic, KeyPath, Problem, Severity
from fluidgraph_core.document.row import Row
from fluidgraph_core.document.schema import Schema, location_of
from fluidgraph_core.document.tables import References, Rows


@frozen
class Place:
    """A spot in a file. Lines and columns count from 1."""

    line: int
    column: int
    text: str
    file: str | None = None


@frozen
class Parsed:
    """What a reader makes of a file."""

    tables: Mapping[str, Any]
    locate: Callable[[KeyPath], Place | None] = lambda path: None
    """Finds a path, or its nearest ancestor. It is called only when there is something to report."""
    diagnostics: tuple[Diagnostic, ...] = ()


@frozen
class Provenance:
    """Where a document came from. A network keeps this in its place, since it is far smaller."""

    file: str | None
    contents: Mapping[str | None, bytes | str]
    """Of each file that was read for it, by path."""
    read_again: Callable[[], "Document"]


@define(slots=False, eq=False)
class Document:
    parsed: Parsed
    schema: Schema
    interpret: Callable[["Document"], Rows]
    file: str | None = None
    min_pressure: float | str | None = None
    max_pressure: float | str | None = None
    """These two are the caller's pass marks for loads that state none of their own."""
    provenance: "Provenance | None" = None
    offered: Mapping[str, Collection[str]] = field(factory=dict, init=False)
    """The names of the `solvers`, the `warnings` and what is `blocked` in the engine that checks the document."""

    @property
    def tables(self) -> Mapping[str, Any]:
        return self.parsed.tables

    @property
    def pass_marks(self) -> dict[str, float | str]:
        """Those that the caller gave, by their keys."""
        given = {"min_pressure": self.min_pressure, "max_pressure": self.max_pressure}
        return {key: value for key, value in given.items() if value is not None}

    @cached_property
    def rows(self) -> Rows:
        return self.interpret(self)

    @property
    def nodes(self) -> list[Row]:
        return self.rows["nodes"]

    @property
    def links(self) -> list[Row]:
        return self.rows.links

    @property
    def options(self) -> dict[str, Any]:
        """The usable values of `[network]`."""
        return self.rows["network"][0].values

    @property
    def references(self) -> References:
        return self.rows.references

    def settings(self, plugin: str) -> dict[str, Any]:
        """The usable values of `[plugins.<plugin>]`, over the defaults of its keys."""
        keys = self.schema.keys(f"plugins.{plugin}").values()
        stated = next((row.values for row in self.rows["plugins"] if row.path[1] == plugin), {})
        return {key.name: key.default for key in keys if key.default is not None} | stated

    def elements(self, *types: str) -> list[Row]:
        """The nodes and links of some types, or of all, followed by their variants under each scenario's `set`."""
        return [row for kind in types or self._by_type for row in self._by_type.get(kind, ())]

    def locate(self, path: KeyPath) -> Place | None:
        return self.parsed.locate(path) if path else None

    def diagnose(self, code: str, severity: Severity, problem: Problem) -> Diagnostic:
        problem = problem.finish(problem) if isinstance(problem, Deferred) else problem
        place = self.locate(problem.path)
        return Diagnostic(
            code,
            severity,
            problem.message,
            location_of(problem.path),
            field_of(problem),
            problem.suggestion,
            problem.context,
            place.line if place else None,
            place.column if place else None,
            (place.file if place else None) or self.file,
            place.text if place else None,
            problem.edit,
        )

    @cached_property
    def _by_type(self) -> dict[str | None, list[Row]]:
        grouped = defaultdict(list)
        for row in (*self.nodes, *self.links, *self.rows.variants):
            grouped[row.type].append(row)
        return dict(grouped)


def field_of(problem: Problem) -> str | None:
    """The key at fault: the one named, or else the last of the path."""
    return problem.field or next((step for step in problem.path[:0:-1] if isinstance(step, str)), None)
