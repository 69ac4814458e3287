"""What a failure does if nobody acts, and the plans against it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from attrs import frozen

from fluidgraph_core import Diagnostic
from fluidgraph_core.language import _
from fluidgraph_core.tools import Reply
from fluidgraph_plugins.reliability.response.plans import Consequences, ResponsePlan, consequences_of
from fluidgraph_plugins.reporting import Column
from fluidgraph_plugins.simulation import SimulationResult
from fluidgraph_plugins.simulation.basis import OVER_TIME_SCHEMA
from fluidgraph_plugins.studies import Excerpt, Page, Result, Scores
from fluidgraph_plugins.studies.results import Data, is_judged, number

_OF_THE_RUN = ("network", "scenario_id", "failed", "burst", "start", "duration", "recovery", "until", "supported")


@frozen(kw_only=True, repr=False, eq=False, slots=False)
class Response(Result):
    study: ClassVar[str] = "respond"
    table_names: ClassVar[Sequence[str]] = ("actions", "plans", "loads", "valves")
    newest_schema: ClassVar[int] = OVER_TIME_SCHEMA
    main_table: ClassVar[str] = "actions"

    run: SimulationResult
    """If nobody acts."""
    plans: tuple[ResponsePlan, ...]
    """The best first."""
    tried: int
    exhaustive: bool
    most: int
    inside: tuple[str, ...]
    """The loads in the shut section."""
    unused: Mapping[str, str]
    """The allowed elements that no plan could act on, each with the reason."""

    @cached_property
    def without(self) -> Consequences:
        return consequences_of(self.run)

    @property
    def passes(self) -> bool:
        """Whether no load is harmed, with the best plan if one is needed."""
        best = self.plans[0] if self.plans else None
        return best.run.passes and not best.drawbacks if best else self.run.passes

    @property
    def warnings(self) -> list[Diagnostic]:
        message = _("The allowed action on {id} is not used, since {reason}.")
        unused = [
            Diagnostic("unused_data", "warning", message.format(id=id, reason=r)) for id, r in self.unused.items()
        ]
        return [*unused, *self.run.warnings]

    def to_dict(self) -> dict[str, Any]:
        summary, section = self.run.summary(), self.run.incident.section
        ids = self.run.situation.network.graph.link_ids
        return {
            "schema_version": OVER_TIME_SCHEMA,
            "study": self.study,
            **{key: summary[key] for key in _OF_THE_RUN},
            **self.run.basis.to_dict(),
            "passes": self.passes,
            "valves": [valve.to_dict() for valve in section.valves],
            "shut_valves": [valve.to_dict() for valve in section.shut_valves],
            "links": [ids[link] for link in section.links],
            "loads_inside": list(self.inside),
            "without": self.without.to_dict(),
            "tried": self.tried,
            "exhaustive": self.exhaustive,
            "plans": [plan.to_dict() for plan in self.plans],
            "warnings": [warning.to_dict() for warning in self.warnings],
        }

    @classmethod
    def scores_of(cls, data: Data) -> Scores:
        best = [*data["plans"], data["without"]][0]
        left = Column("undelivered_after_response", _("Left after the response"), "volume")
        totals = [
            (left, number(best["undelivered_volume"])),
            (Column("undelivered_volume", _("Undelivered"), "volume"), number(data["without"]["undelivered_volume"])),
        ]
        measure = {tuple(data["failed"]): totals[0][1]}
        return Scores(
            totals, Column("failed", _("Failed")), [(left, measure)], data["passes"], is_judged=is_judged(data)
        )

    def to_reply(self, excerpt: Excerpt) -> Reply:
        reply = super().to_reply(excerpt)
        data = dict(reply.data)

        def shortened(figures: dict[str, Any]) -> dict[str, Any]:
            loads = {key: Page(figures[key], share=0.05) for key in ("harmed", "newly_harmed") if key in figures}
            return figures | loads | {"loads_harmed": len(figures["harmed"])}

        data |= {"without": shortened(self.without.to_dict())}
        return Reply(data | {"plans": [shortened(plan.to_dict()) for plan in self.plans]}, reply.warnings)

    def __repr__(self) -> str:
        return f"<ResponseResult {self.run.situation.network.name!r}, {len(self.plans)} plans>"
