"""What a shutdown comes to."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

from attrs import asdict, evolve, frozen

from fluidgraph_core import AnalysisResult, Diagnostic
from fluidgraph_core.results import plain_rows
from fluidgraph_core.tools import Reply
from fluidgraph_plugins.clock import WEEK
from fluidgraph_plugins.reliability.isolation.safe_duration import Safety, Window
from fluidgraph_plugins.reporting.registers import accounts_of
from fluidgraph_plugins.segments.valves import Valve
from fluidgraph_plugins.simulation import Basis, LoadHistory, SimulationResult, TankHistory
from fluidgraph_plugins.simulation.basis import OVER_TIME_SCHEMA
from fluidgraph_plugins.simulation.rows import since
from fluidgraph_plugins.simulation.scores import run_scores
from fluidgraph_plugins.studies import Excerpt, Page, Result, Scores
from fluidgraph_plugins.studies.results import Data


@frozen(kw_only=True, repr=False, eq=False, slots=False)
class Sheet(Result):
    study: ClassVar[str] = "isolate"
    table_names: ClassVar[Sequence[str]] = ("loads", "valves", "links", "tanks", "windows", "accounts")
    newest_schema: ClassVar[int] = OVER_TIME_SCHEMA

    link: str
    also: tuple[str, ...]
    valves: tuple[Valve, ...]
    """Those to close."""
    shut_valves: tuple[Valve, ...]
    """Those that are shut already, and must stay so."""
    stuck: tuple[Valve, ...]
    links: tuple[str, ...]
    inside: tuple[str, ...]
    """The loads in the shut section."""
    sources_inside: tuple[str, ...]
    """The tanks and other sources in it, which no valve shuts off."""
    before: AnalysisResult
    """Normal running at the start of the outage."""
    run: SimulationResult
    """The outage from its worst start, and the time after it."""
    starts: tuple[int, ...]
    earliest_harm: float | None
    """Outside the section, from any of the starts."""
    earliest_dry: float | None
    unsolved_starts: int
    safety: Safety | None
    """None for a first look, which seeks no safe duration."""
    basis: Basis
    """Of all the days that the safe durations rest on."""
    put_out: tuple[str, ...]
    """As `Basis.put_out`, within the outage that was asked for."""
    caveats: tuple[Diagnostic, ...]

    @property
    def safe_duration(self) -> int | None:
        if self.safety is None:
            raise AttributeError("safe_duration")  # null would say that a week is safe
        return self.safety.asked.safe_duration

    @property
    def windows(self) -> tuple[Window, ...]:
        return self.safety.windows if self.safety else ()

    @property
    def first_harm(self) -> float | None:
        return self.run.first_harm

    @property
    def undelivered_volume(self) -> float | None:
        return self.run.undelivered_volume

    @property
    def loads(self) -> Sequence[LoadHistory]:
        return self.run.loads

    @cached_property
    def shutdown(self) -> SimulationResult:
        """The run from the start of the outage on. What went before is no part of a crew's sheet."""
        return evolve(self.run, trace=since(self.run.trace, self.run.start))

    @cached_property
    def tanks(self) -> list[TankHistory]:
        """The lowest level, and when each is empty, count from the start of the outage."""
        return [
            evolve(tank, levels=whole.levels) for tank, whole in zip(self.shutdown.tanks, self.run.tanks, strict=True)
        ]

    @cached_property
    def harmed_outside(self) -> list[LoadHistory]:
        """The first to be harmed comes first."""
        inside = set(self.inside)
        harmed = [load for load in self.shutdown.loads if load.first_harm is not None and load.load_id not in inside]
        return sorted(harmed, key=lambda load: load.first_harm or 0.0)

    @property
    def accounts(self) -> list[dict[str, Any]]:
        """Whom to notify: those that are off, and those that are harmed outside the section."""
        return accounts_of(self.run.situation.network, self.affected)

    @property
    def affected(self) -> list[str]:
        return [*self.inside, *(load.load_id for load in self.harmed_outside)]

    @property
    def best_window(self) -> Window | None:
        """The earliest of those that allow longest."""
        return max(self.windows, key=lambda w: WEEK if w.safe_duration is None else w.safe_duration, default=None)

    @property
    def passes(self) -> bool:
        """Whether nobody outside the section is harmed, and that is known."""
        in_doubt = self.unsolved_starts or self.run.new_doubts or set(self.put_out).difference(self.inside)
        return self.run.supported and self.run.basis.conclusive and not (self.harmed_outside or in_doubt)

    @property
    def harms_only_spares(self) -> bool:
        """Of several starts only the worst is known in full, and another might harm other loads."""
        return bool(self.affected) and len(self.starts) == 1 and self.run.passes

    @property
    def warnings(self) -> list[Diagnostic]:
        own = [*self.caveats, *self.basis.caveats()]
        return own + [warning for warning in self.run.warnings if all(warning.code != each.code for each in own)]

    def summary(self) -> dict[str, Any]:
        valves = {name: list(map(Valve.to_dict, getattr(self, name))) for name in ("valves", "shut_valves", "stuck")}
        return {
            **self.run.summary(),
            **self.basis.to_dict(),
            "study": self.study,
            "passes": self.passes,
            "doubts": plain_rows(self.run.doubts),
            "link": self.link,
            "also": list(self.also),
            **valves,
            "links": list(self.links),
            "loads_inside": list(self.inside),
            "sources_inside": list(self.sources_inside),
            **self.basis.counted(self.affected),
            "starts": list(self.starts),
            "unsolved_starts": self.unsolved_starts,
            "earliest_harm": self.earliest_harm,
            "earliest_dry": self.earliest_dry,
            "first_dry_outside": min(
                (load.first_dry for load in self.harmed_outside if load.first_dry is not None), default=None
            ),
            "first_harm_outside": self.harmed_outside[0].first_harm if self.harmed_outside else None,
            **self._promises(),
        }

    def _promises(self) -> dict[str, Any]:
        if self.safety is None:
            return {}
        asked, limit = self.safety.asked, self.safety.limit
        return {
            "safe_duration": asked.safe_duration,
            "safe_duration_supported": asked.supported,
            "safe_duration_start": asked.start,
            "safe_duration_every_start": asked.every_start,
            "dry_duration": asked.dry_duration,
            "dry_duration_supported": asked.dry_supported,
            "limited_by": limit and asdict(limit) | {"loads": list(limit.loads)},
            "windows": list(map(asdict, self.windows)),
            "best_start": self.best_window and self.best_window.start,
        }

    def to_dict(self) -> dict[str, Any]:
        return self.summary() | {
            "warnings": [warning.to_dict() for warning in self.warnings],
            "times": self.run.times,
            "tanks": plain_rows(self.tanks),
            "loads": plain_rows(self.loads),
            "accounts": self.accounts,
        }

    @property
    def times(self) -> list[float]:
        return self.run.times

    @classmethod
    def scores_of(cls, data: Data) -> Scores:
        return run_scores(data)

    def to_reply(self, excerpt: Excerpt) -> Reply:
        data = self.summary()
        data["out_of_service"] = data.pop("failed")
        for name in ("valves", "links", "loads_inside", "out_of_service", "unjudged", "put_out"):
            data[name] = Page(data[name], share=0.1)
        data["starts"] = len(self.starts)
        if limit := data.get("limited_by"):
            limit["loads"] = Page(limit["loads"], share=0.05)
        tanks = [{name: value for name, value in row.items() if name != "levels"} for row in plain_rows(self.tanks)]
        tanks.sort(key=lambda tank: tank["empty_at"] is None)
        return Reply(
            data | {"loads": excerpt.page(self.harmed_outside), "tanks": Page(tanks, share=0.2)}, self.warnings
        )

    def __repr__(self) -> str:
        return f"<IsolationResult {self.run.situation.network.name!r}, link {self.link!r}>"
