"""A solution with the verdict on each load and its cause: what result checkers are given."""

from functools import cached_property

from attrs import frozen

from fluidgraph_core.diagnostics import Diagnostic
from fluidgraph_core.model.elements import Hold
from fluidgraph_core.results.analysis import AnalysisResult, LazyRows, LoadResult, Topology
from fluidgraph_core.results.causes.loads import load_results
from fluidgraph_core.results.doubts import named_doubts
from fluidgraph_core.results.solution import Solution


@frozen(slots=False, eq=False)
class Solved(Solution):
    @cached_property
    def loads(self) -> list[LoadResult]:
        return load_results(self)

    def result(self, warnings: tuple[Diagnostic, ...]) -> AnalysisResult:
        network, obstacle, references = self.network, self.obstacle, self.network.graph.references
        blamed = (tuple(references[e] for e in obstacle.elements), obstacle.reason) if obstacle else ()
        changes = self.situation.changes
        closed = {element: {**changes.get(element, {}), "state": "closed"} for element in sorted(self.situation.closed)}
        return AnalysisResult(
            network=network.name,
            scenario_id=self.situation.scenario_id,
            topology=Topology(obstacle is None, self.solver, *blamed),
            nodes=LazyRows(lambda: self.nodes),
            links=LazyRows(lambda: self.links),
            loads=LazyRows(lambda: self.loads),
            warnings=warnings,
            failed=tuple(references[element] for element in sorted(self.situation.failed)),
            standbys={references[standby]: references[duty] for standby, duty in self.state.standbys.items()},
            time=network.at,
            clock_start=network.times.clock_start,
            density=network.fluid.density,
            demand_model=network.options.demand_model,
            description=self.situation.description,
            changes={
                references[element]: {
                    name: None if type(value) in (tuple, Hold) else value for name, value in values.items()
                }
                for element, values in {**changes, **closed}.items()
            },
            changed_by_data=network.options.changed_by_data,
            doubts=LazyRows(lambda: list(named_doubts(network, self.doubted))),
            engine=self.engine,
        )
