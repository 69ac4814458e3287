"""The result of a study of fire flow."""

from typing import Any, ClassVar

from attrs import frozen

from fluidgraph_core import Presentable, RenderOptions
from fluidgraph_core.results import SCHEMA_VERSION, plain_rows
from fluidgraph_plugins.reliability.fire.findings import FireFindings
from fluidgraph_plugins.reliability.fire.report import fire_report
from fluidgraph_plugins.reporting import Report


@frozen(kw_only=True, repr=False)
class FireFlowResult(FireFindings, Presentable):
    main_table: ClassVar[str] = "hydrants"

    @property
    def passes(self) -> bool:
        """Whether every hydrant is solved and gives the required flow, or with none required, any flow at all."""
        return all(hydrant.is_sound for hydrant in self.hydrants)

    def to_dict(self) -> dict[str, Any]:
        stated = ("at_peak", "residual", "keep", "flow", "max_velocity", "failures_tried")
        return {
            "schema_version": SCHEMA_VERSION,
            "network": self.base.network,
            "scenario_id": self.base.scenario_id,
            "failed": list(self.base.failed),
            "time": self.base.time,
            "clock_start": self.base.clock_start,
            "demand_model": self.base.demand_model,
            **{name: getattr(self, name) for name in stated},
            "warnings": [warning.to_dict() for warning in self.warnings],
            "topology": plain_rows([self.base.topology])[0],
            "already_low": list(self.already_low),
            "passes": self.passes,
            "hydrants": plain_rows(self.hydrants),
        }

    def to_report(self, options: RenderOptions) -> Report:
        return fire_report(self, options)

    def __repr__(self) -> str:
        return f"<FireFlowResult {self.base.network!r}, scenario {self.base.scenario_id!r}>"
