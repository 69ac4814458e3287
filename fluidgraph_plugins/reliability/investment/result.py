"""The result of a search for the best programme."""

from collections.abc import Collection, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

from attrs import frozen

from fluidgraph_core import Engine, RenderOptions, default_engine
from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_core.results import SCHEMA_VERSION, plain_rows
from fluidgraph_core.tools import Reply
from fluidgraph_plugins.readers import Conversion
from fluidgraph_plugins.reliability.investment.findings import Investment
from fluidgraph_plugins.reliability.investment.report import investment_report
from fluidgraph_plugins.reporting import Report
from fluidgraph_plugins.studies import Excerpt, Page, Result
from fluidgraph_plugins.writers import format_for, save

_STATED = ("goal", "budget", "cost", "before", "after", "candidates", "tried", "exhaustive", "interrupted")


@frozen(kw_only=True, repr=False)
class InvestmentResult(Investment, Result):
    study: ClassVar[str] = "invest"
    table_names: ClassVar[Sequence[str]] = ("programme", "curve", "valves", "hydrants")
    main_table: ClassVar[str] = "programme"

    @property
    def passes(self) -> bool:
        """Whether the programme is known to leave nothing of what the goal measures."""
        return not (self.after or self.caveats or any(warning.code == "missing_rates" for warning in self.warnings))

    def save(self, path: str | PathLike[str], inputs: Collection[Path] = ()) -> None:
        """Write the network with the programme built in."""
        engine = self.engine if isinstance(self.engine, Engine) else default_engine()
        conversion, format = Conversion.of(self.built, engine), _format_of(Path(path), engine)
        save(conversion, path, format, inputs=inputs)
        for warning in conversion.caveats:
            log.warning(str(warning))
        if format == "inp" and self.goal != "fire":
            log.warning(_("An .inp file holds no isolation valves, rates or customers. Save as .toml to keep them."))

    @classmethod
    def check_export(cls, name: str, path: Path, engine: Engine) -> None:
        _format_of(path, engine)

    def to_dict(self) -> dict[str, Any]:
        of_fires = {
            "lacking_flow": self.lacking_flow and dict(zip(("before", "after"), self.lacking_flow, strict=True))
        }
        return {
            "schema_version": SCHEMA_VERSION,
            "study": self.study,
            "network": self.base.network,
            "scenario_id": self.base.scenario_id,
            **{name: getattr(self, name) for name in (*_STATED, "counts", "after_by_own_marks", "passes")},
            **of_fires,
            "now_passing": [*self.now_passing],
            "still_failing": [*self.still_failing],
            "warnings": [warning.to_dict() for warning in self.warnings],
            "programme": [purchase.to_dict() for purchase in self.programme],
            "curve": plain_rows(self.curve),
        }

    def to_reply(self, excerpt: Excerpt) -> Reply:
        data = self.to_dict()
        lists = ("warnings", "curve", "now_passing", "still_failing")
        data |= {name: Page(data[name], share=0.1, how="The command line lists them all.") for name in lists}
        data |= {"gain": self.before - self.after, "unspent": self.budget - self.cost}
        data |= {"caveats": str(sentences(self.caveats)) or None, "programme": excerpt.page(self.programme)}
        return Reply(data, self.warnings)

    def to_report(self, options: RenderOptions) -> Report:
        return investment_report(self, options)

    def __repr__(self) -> str:
        return f"<InvestmentResult {self.base.network!r}, goal {self.goal!r}>"


def _format_of(path: Path, engine: Engine) -> str:
    return format_for(engine, path.suffix or ".toml", takes="network").name
