"""The result of a study of fire flow."""

from collections.abc import Sequence
from statistics import median
from typing import Any, ClassVar

from attrs import frozen

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.results import SCHEMA_VERSION, plain_rows
from fluidgraph_core.tools import Reply
from fluidgraph_plugins.reliability.fire.findings import FireFindings
from fluidgraph_plugins.reliability.fire.report import fire_report
from fluidgraph_plugins.reporting import Column, Report
from fluidgraph_plugins.studies import Excerpt, Page, Result, Scores
from fluidgraph_plugins.studies.results import Data, Values, number, unsolved_total


@frozen(kw_only=True, repr=False)
class FireFlowResult(FireFindings, Result):
    study: ClassVar[str] = "fireflow"
    table_names: ClassVar[Sequence[str]] = ("hydrants",)
    main_table: ClassVar[str] = "hydrants"

    @property
    def passes(self) -> bool:
        """Whether every hydrant is solved and gives the required flow, or with none required any, beyond doubt."""
        return self.is_sound

    def summary(self) -> dict[str, Any]:
        stated = ("at_peak", "residual", "keep", "keep_everywhere", "flow", "max_velocity", "failures_tried")
        return {
            "schema_version": SCHEMA_VERSION,
            "study": self.study,
            "network": self.base.network,
            "scenario_id": self.base.scenario_id,
            "failed": list(self.base.failed),
            "time": self.base.time,
            "clock_start": self.base.clock_start,
            "demand_model": self.base.demand_model,
            **{name: getattr(self, name) for name in stated},
            "warnings": [warning.to_dict() for warning in self.warnings],
            "topology": plain_rows([self.base.topology])[0],
            "doubts": plain_rows(self.doubts),
            "already_low": list(self.already_low),
            "passes": self.passes,
        }

    def to_dict(self) -> dict[str, Any]:
        return self.summary() | {"hydrants": plain_rows(self.hydrants)}

    @classmethod
    def scores_of(cls, data: Data) -> Scores:
        hydrants, available = data["hydrants"], Column("available_flow", _("Available flow"), "flow")
        flows: Values = {(str(hydrant["node_id"]),): number(hydrant["available_flow"]) for hydrant in hydrants}
        known = [flow for flow in flows.values() if flow is not None]
        verdicts = [hydrant["passes"] for hydrant in hydrants if hydrant["passes"] is not None]
        totals = [
            (Column("failing", _("Hydrants that fail"), "count"), verdicts.count(False) if verdicts else None),
            (Column("least_flow", _("Least available flow"), "flow"), min(known, default=None)),
            (Column("median_flow", _("Median available flow"), "flow"), median(known) if known else None),
            unsolved_total(sum(not hydrant["supported"] for hydrant in hydrants)),
        ]
        element = Column("node_id", _("Hydrant"), element="node")
        return Scores(totals, element, [(available, flows)], data["passes"], more_is_better=True)

    def to_reply(self, excerpt: Excerpt) -> Reply:
        data = self.summary() | {
            "warnings": Page(self.warnings, share=0.1, how="Call analyze_scenario with table='warnings'."),
            "already_low": Page(self.already_low, share=0.1, how="Call analyze_scenario with table='loads'."),
            "hydrant_count": len(self.hydrants),
            "failing_hydrants": sum(hydrant.passes is False for hydrant in self.hydrants) if self.is_judged else None,
            "unsolved_hydrants": sum(not hydrant.supported for hydrant in self.hydrants),
            "hydrants": excerpt.page(self.hydrants),
        }
        return Reply(data, self.warnings)

    def to_report(self, options: RenderOptions) -> Report:
        return fire_report(self, options)

    def __repr__(self) -> str:
        return f"<FireFlowResult {self.base.network!r}, scenario {self.base.scenario_id!r}>"
