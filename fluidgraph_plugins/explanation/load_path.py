"""The way that a load's water takes."""

from attrs import frozen

from fluidgraph_core import AnalysisResult, LoadResult, NodeResult
from fluidgraph_core.results import RoundTrips, Step, SupplyPaths


@frozen
class PathStep:
    """A link of the supply path. Flow and loss are signed in the direction of travel."""

    link_id: str
    type: str
    start: str
    end: str
    flow: float | None
    loss: float | None
    pressure: float | None
    """At `end`, as is the elevation."""
    elevation: float | None


def path_to(result: AnalysisResult, load: LoadResult) -> tuple[NodeResult | None, tuple[PathStep, ...]]:
    """The source, and the steps from it. Those of an exchanger go on to where its water returns."""
    nodes = {node.node_id: node for node in result.nodes}
    if not load.is_exchanger:
        steps = SupplyPaths(result.nodes, result.links).to(load.load_id)
    else:
        steps = RoundTrips(result.nodes, result.links).through(load.load_id) if load.flow else []
    source = nodes[steps[0].upstream] if steps else None
    return source, tuple(_path_step(step, nodes[step.downstream]) for step in steps)


def _path_step(step: Step, end: NodeResult) -> PathStep:
    link = step.link
    flow = -link.flow if link.flow and link.start != step.upstream else link.flow
    return PathStep(link.link_id, link.type, step.upstream, end.node_id, flow, step.loss, end.pressure, end.elevation)
