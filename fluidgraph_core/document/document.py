"""A network file as plain tables: what readers yield and validators see."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache, cached_property, partial
from typing import Any

from attrs import define, field, frozen

from fluidgraph_core.diagnostics import Diagnostic, KeyPath, Problem, Severity
from fluidgraph_core.document.bad_values import BadValue
from fluidgraph_core.document.defaults import OPTION
from fluidgraph_core.document.references import References
from fluidgraph_core.document.row import Row, examine
from fluidgraph_core.document.schema import LINK_TABLES, ROW_TABLES, RULE_PARTS, Schema, location_of
from fluidgraph_core.document.tables import Rows
from fluidgraph_core.model.keys import Key
from fluidgraph_core.suggestions import Deferred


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
    at: float | str | None = None
    """The time that the caller asks for, as given."""
    offered: Mapping[str, Collection[str]] = field(factory=dict, init=False)
    """The names of the `solvers`, the `warnings` and what is `blocked` in the engine that checks the document."""

    @property
    def tables(self) -> Mapping[str, Any]:
        return self.parsed.tables

    @cached_property
    def rows(self) -> Rows:
        return Rows(self.tables, self.schema, self.min_pressure)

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

    def examine(self, check: Callable[[Row], Iterable[Problem]], *types: str) -> Iterator[Problem]:
        """Check `elements(*types)`, less the variants of those that are at fault already."""
        return examine(self.elements(*types), check)

    @cached_property
    def lacking(self) -> list[tuple[Row, Key]]:
        """Each required key that a row does not state."""
        found = []
        for table in (*ROW_TABLES, *RULE_PARTS, "plugins"):
            required = cache(partial(self._required, table))
            for row in self.rows[table]:
                keys = required(row.path[1] if table == "plugins" else row.type)
                if not keys.keys() <= row.values.keys():
                    found += [(row, key) for name, key in keys.items() if not row.states(name)]
        return found

    def bad_values(self, *causes: type[ValueError]) -> list[BadValue]:
        """The unusable values of the file that have one of these causes."""
        grouped = self._bad_values_by_cause
        return [m for cause in grouped if issubclass(cause, causes) for m in grouped[cause] if m.path != OPTION]

    def may_hold(self, name: str, *tables: str) -> bool:
        """Whether an id might be that of a row which could not be read. To call it unknown would be noise."""
        return self._lost_sections or any(name in self.rows.strays.get(table, ()) for table in tables)

    @cached_property
    def nodes_are_known(self) -> bool:
        """Whether every node was read and has a type, so that what is absent among them is truly absent."""
        return not self._lost_sections and "nodes" not in self.rows.strays and all(row.type for row in self.nodes)

    @cached_property
    def layout_is_known(self) -> bool:
        """Whether, besides, it is certain what joins what."""
        nodes = self.references.nodes
        return (
            self.nodes_are_known
            and len(nodes) == len(self.nodes)
            and self.rows.strays.keys().isdisjoint(LINK_TABLES)
            and all(
                (start := row.values.get("from")) in nodes and (end := row.values.get("to")) in nodes and start != end
                for row in self.links
            )
        )

    @cached_property
    def loads(self) -> list[Row]:
        """The loads, and the junctions that draw water at some time; variants included."""
        reversing = {row.id for row in self.rows["patterns"] if min(row.values.get("factors") or [0]) < 0}

        def draws(values: dict[str, Any]) -> bool:
            if "required_flow" in values or _draws(values, "demand", reversing):
                return True
            return "demands" in values and any(_draws(further, "flow", reversing) for further in values["demands"])

        return self.elements("load") + [row for row in self.elements("junction") if draws(row.values)]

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

    def _required(self, table: str, kind: str | None) -> dict[str, Key]:
        keys = self.schema.keys(f"plugins.{kind}") if table == "plugins" else self.schema.keys(table, kind)
        return {name: key for name, key in keys.items() if key.is_required(kind)}

    @cached_property
    def _lost_sections(self) -> bool:
        return any(diagnostic.code == "unknown_table" for diagnostic in self.parsed.diagnostics)

    @cached_property
    def _by_type(self) -> dict[str | None, list[Row]]:
        grouped = defaultdict(list)
        for row in (*self.nodes, *self.links, *self.rows.variants):
            grouped[row.type].append(row)
        return dict(grouped)

    @cached_property
    def _bad_values_by_cause(self) -> dict[type[ValueError], list[BadValue]]:
        grouped = defaultdict(list)
        for bad_value in self.rows.bad_values.values():
            grouped[bad_value.cause].append(bad_value)
        return dict(grouped)


def field_of(problem: Problem) -> str | None:
    """The key at fault: the one named, or else the last of the path."""
    return problem.field or next((step for step in problem.path[:0:-1] if isinstance(step, str)), None)


def _draws(values: Mapping[str, Any], key: str, reversing: Collection[str | None]) -> bool:
    flow: float = values.get(key, 0.0)
    return flow > 0 or (flow < 0 and "pattern" in values and values["pattern"] in reversing)
