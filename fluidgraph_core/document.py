"""A network file as plain tables: what readers yield and validators see."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from attrs import define, frozen

from fluidgraph_core.diagnostics import Diagnostic, KeyPath, Problem, Severity, location_of
from fluidgraph_core.rows import Row, Rows
from fluidgraph_core.schema import LINK_TABLES, Schema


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


@define(slots=False)
class Document:
    parsed: Parsed
    schema: Schema
    file: str | None = None
    min_pressure: float | str | None = None
    """The caller's pass mark for loads that state none of their own."""

    @property
    def tables(self) -> Mapping[str, Any]:
        return self.parsed.tables

    @cached_property
    def rows(self) -> Rows:
        return Rows(self.tables, self.schema, self.min_pressure)

    @property
    def nodes(self) -> list[Row]:
        return self.rows["nodes"]

    @cached_property
    def links(self) -> list[Row]:
        return [row for table in LINK_TABLES for row in self.rows[table]]

    def diagnose(self, code: str, severity: Severity, problem: Problem) -> Diagnostic:
        path = problem.path
        place = self.parsed.locate(path) if path else None
        return Diagnostic(
            code,
            severity,
            problem.message,
            location_of(path),
            problem.field or (path[-1] if len(path) > 1 and isinstance(path[-1], str) else None),
            problem.suggestion,
            problem.context,
            place.line if place else None,
            place.column if place else None,
            (place.file if place else None) or self.file,
            place.text if place else None,
        )
