"""What a network is made of. `Network` adds all that is derived from it."""

from attrs import Factory, field, frozen

from fluidgraph_core.model.elements import Control, Fluid, Group, Link, Node, Options, Pattern, Scenario, Service, Times
from fluidgraph_core.model.graph import Graph
from fluidgraph_core.model.rules import Rule


@frozen(slots=False, eq=False, repr=False, kw_only=True)
class NetworkParts:
    name: str
    options: Options
    fluid: Fluid
    times: Times
    nodes: tuple[Node, ...]
    links: tuple[Link, ...]
    groups: tuple[Group, ...] = ()
    services: tuple[Service, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    controls: tuple[Control, ...] = ()
    rules: tuple[Rule, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
    at: float = 0.0
    """The instant that is analysed, in seconds from the start."""
    graph: Graph = field(default=Factory(lambda self: Graph(self.nodes, self.links, self.groups), takes_self=True))
    """What joins what. Variations of a network share it."""
