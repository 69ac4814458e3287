"""A checked network. It never changes, so whatever is derived from it is computed once."""

import unicodedata
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import Any, TypeVar

from attrs import Factory, field, fields, frozen

from fluidgraph_core.diagnostics import Diagnostic, InputError
from fluidgraph_core.language import _
from fluidgraph_core.model.elements import Control, Fluid, Link, Node, Options, Pattern, Scenario, Times
from fluidgraph_core.model.graph import Graph
from fluidgraph_core.model.instant import Instant
from fluidgraph_core.model.rules import Rule
from fluidgraph_core.suggestions import did_you_mean, nearest

T = TypeVar("T")


@frozen(slots=False, eq=False, repr=False, kw_only=True)
class Network:
    """Elements are numbered links first, then nodes: `elements[number]`."""

    name: str
    options: Options
    fluid: Fluid
    times: Times
    nodes: tuple[Node, ...]
    links: tuple[Link, ...]
    patterns: tuple[Pattern, ...] = ()
    controls: tuple[Control, ...] = ()
    rules: tuple[Rule, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
    settings: Mapping[str, Mapping[str, Any]] = Factory(dict)
    """The `[plugins.<name>]` tables."""
    warnings: tuple[Diagnostic, ...] = ()
    at: float = 0.0
    """The instant that is analysed, in seconds from the start."""
    is_instant: bool = False
    """Whether the caller asked for that one instant, so that no study runs over time."""
    origin: "Network | None" = None
    """The network as written, where this one is a state that running it has reached."""
    graph: Graph = field(default=Factory(lambda self: Graph(self.nodes, self.links), takes_self=True))
    """What joins what. Variations of a network share it."""

    @cached_property
    def instant(self) -> Instant:
        return Instant(self)

    @cached_property
    def elements(self) -> tuple[Link | Node, ...]:
        return self.links + self.nodes

    @cached_property
    def _derived(self) -> dict[Hashable, Any]:
        return {}

    def derived(self, build: Callable[["Network"], T]) -> T:
        """Build something from this network once, such as a solver's set-up."""
        if build not in self._derived:
            self._derived[build] = build(self)
        kept: T = self._derived[build]
        return kept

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
        near = nearest(reference, self.graph.references)
        message = _("The network has no element '{id}'.").format(id=reference)
        raise InputError.of("unknown_target", message, did_you_mean(near), referenced=reference, nearest=near)

    def __reduce__(self) -> tuple[Any, ...]:
        # What was derived is large and cheap to derive again.
        return _rebuild, ({f.name: getattr(self, f.name) for f in fields(Network) if f.name != "graph"},)

    def __repr__(self) -> str:
        return f"<Network {self.name!r}: {len(self.nodes)} nodes, {len(self.links)} links>"


def _rebuild(parts: dict[str, Any]) -> Network:
    return Network(**parts)
