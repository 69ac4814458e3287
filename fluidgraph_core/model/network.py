"""A checked network. It never changes, so whatever is derived from it is computed once."""

import unicodedata
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property, partial
from typing import Any, TypeVar, cast

from attrs import Factory, evolve, field, fields, frozen

from fluidgraph_core.diagnostics import Diagnostic, InputError
from fluidgraph_core.engine_interface import EngineInterface
from fluidgraph_core.language import _
from fluidgraph_core.model import overrides
from fluidgraph_core.model.elements import Link, Node
from fluidgraph_core.model.instant import Instant
from fluidgraph_core.model.parts import NetworkParts
from fluidgraph_core.suggestions import did_you_mean, nearest

T = TypeVar("T")
Element = TypeVar("Element", Link, Node)


@frozen(slots=False, eq=False, repr=False, kw_only=True)
class Network(NetworkParts):
    """Elements are numbered links first, then nodes: `elements[number]`."""

    settings: Mapping[str, Mapping[str, Any]] = Factory(dict)
    """The `[plugins.<name>]` tables."""
    warnings: tuple[Diagnostic, ...] = ()
    file_name: str | None = field(default=None, eq=False)
    pass_mark: str | None = field(default=None, eq=False)
    """A minimum pressure as it was typed, whose unit reports answer in."""
    is_instant: bool = False
    """Whether the caller asked for that one instant, so that no study runs over time."""
    origin: "Network | None" = None
    """The network as written, where this one is a state that running it has reached."""
    engine: EngineInterface | None = None
    """The one that checked it, and so checks the scenarios that are built for it in Python."""
    provenance: Any = None
    """That of its document, by which an audit finds the lines of its file. It does not go to other processes."""
    change: "NetworkChange | None" = field(default=None, init=False)
    """Set on what `changed` returns, so that a solver can patch what it derived from the base."""
    _derived: dict[Hashable, Any] = field(factory=dict, init=False)

    @cached_property
    def instant(self) -> Instant:
        return Instant(self)

    @cached_property
    def elements(self) -> tuple[Link | Node, ...]:
        return self.links + self.nodes

    def derived(self, build: Callable[["Network"], T]) -> T:
        """Build something from this network once, such as a solver's set-up."""
        if build not in self._derived:
            self._derived[build] = build(self)
        return cast(T, self._derived[build])

    def find(self, reference: str) -> int:
        """The number of the element that an id, `link:ID` or `node:ID` names."""
        reference = unicodedata.normalize("NFC", reference)
        matches = self.graph.matches(reference)
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise InputError.of(
                "ambiguous_target",
                _("'{id}' is both a link and a node.").format(id=reference),
                _("Write link:{id} or node:{id}.").format(id=reference),
            )
        if reference in self.graph.group_index:
            message = _("'{id}' is a group, which can only fail.").format(id=reference)
            raise InputError.of("unknown_target", message, _("Name one of its members."), referenced=reference)
        near = nearest(reference, self.graph.references)
        message = _("The network has no element '{id}'.").format(id=reference)
        raise InputError.of("unknown_target", message, did_you_mean(near), referenced=reference, nearest=near)

    def changed(self, changes: Mapping[int, Mapping[str, Any]]) -> "Network":
        """A variation with new SI values, by element number. They are not checked, as a `Scenario`'s are."""
        if not changes:
            return self
        count = len(self.links)
        links = list(self.links) if min(changes) < count else []
        nodes = list(self.nodes) if max(changes) >= count else []
        held, speeds, patterns = overrides.held(changes), overrides.new_speeds(changes), self.patterns
        for number, values in changes.items():
            if number >= count:
                nodes[number - count] = _with(nodes[number - count], values)
            elif number in held:
                now = {name: getattr(self.instant.links[number], name) for name in overrides.WORKING}
                links[number] = _with(links[number], now | {"pattern": None, "speed": now["speed"] or 1.0, **values})
            elif number in speeds:
                pump = _with(links[number], {"state": "open" if links[number].is_on else "closed", **values})
                if pump.pattern:
                    patterns += (overrides.pattern_at_speed(patterns, pump, speeds[number]),)
                links[number] = evolve(pump, pattern=pump.pattern and patterns[-1].id)
            else:
                links[number] = _with(links[number], values)

        rows: dict[str, Any] = {
            "links": tuple(links) or self.links,
            "nodes": tuple(nodes) or self.nodes,
            "patterns": patterns,
        }
        network = evolve(self, **rows, **overrides.commands_after(self, changes))
        watched = {self.nodes[number - count].id for number in changes if number >= count}
        moved = {self.graph.target(control.link) for control in self.controls if control.node in watched}
        elements = sorted(changes.keys() | moved)
        vars(network).update(
            change=NetworkChange(self, tuple(elements)), instant=self.instant.patched(network, elements)
        )
        return network

    def __reduce__(self) -> tuple[Any, ...]:
        # What was derived is large and cheap to derive again.
        parts = {
            f.name: getattr(self, f.name) for f in fields(Network) if f.init and f.name not in ("graph", "provenance")
        }
        return partial(Network, **parts), ()

    def __repr__(self) -> str:
        return f"<Network {self.name!r}: {len(self.nodes)} nodes, {len(self.links)} links>"


@frozen(eq=False)
class NetworkChange:
    base: Network
    elements: tuple[int, ...]
    """Those that may differ from the base's: the ones named, and the links that a changed node controls."""


def _with(element: Element, values: Mapping[str, Any]) -> Element:
    own = {name: value for name, value in values.items() if hasattr(element, name)}
    if extra := {name: value for name, value in values.items() if name not in own}:
        own["extra"] = {**(element.extra or {}), **extra}
    return evolve(element, **own)
