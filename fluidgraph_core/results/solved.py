"""A solution with the verdict on each load and its cause: what result checkers are given."""

from collections.abc import Iterator
from functools import cached_property

from attrs import frozen

from fluidgraph_core.diagnostics import Diagnostic
from fluidgraph_core.model.elements import Hold
from fluidgraph_core.model.services import Services
from fluidgraph_core.results.analysis import AnalysisResult, LazyRows, LoadResult, Origin, ServiceResult, TopologyResult
from fluidgraph_core.results.causes.loads import load_results
from fluidgraph_core.results.doubts import named_doubts
from fluidgraph_core.results.solution import Solution
from fluidgraph_core.results.verdicts import Status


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
            topology=TopologyResult(obstacle is None, self.solver, *blamed),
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
            services=tuple(self._services()),
            changed_by_data=network.options.changed_by_data,
            doubts=LazyRows(lambda: list(named_doubts(network, self.doubted))),
            origin=Origin(
                network.file_name, network.pass_mark, network.options.imported, network.options.epanet_options
            ),
            engine=self.engine,
        )

    def _services(self) -> Iterator[ServiceResult]:
        network = self.network
        if not network.services:
            return
        services = Services(network, network.instant.loads)
        for service, places, spare in zip(services.rows, services.places, services.spare.tolist(), strict=True):
            statuses = sorted(map(Status, self.statuses[places].tolist()), reverse=True)
            status = Status.UNREACHABLE if spare < 0 else statuses[spare] if spare < len(statuses) else Status.NORMAL
            served = service.needed + spare - sum(each >= Status.LOW_FLOW for each in statuses)
            ids = tuple(network.elements[network.find(name)].id for name in service.loads)
            yield ServiceResult(service.id, status.name, ids, service.needed, None if self.undecided else served)
