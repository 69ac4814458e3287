"""The result of a risk study, and its report."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Literal

from attrs import field, frozen

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.units import figure
from fluidgraph_plugins.clock import duration_text
from fluidgraph_plugins.reliability.running.study_result import StudyResult
from fluidgraph_plugins.reporting import Column, Display, Report, Section, Table, maps
from fluidgraph_plugins.reporting.joining import Several
from fluidgraph_plugins.simulation.basis import NAMED
from fluidgraph_plugins.studies import Excerpt, Scores
from fluidgraph_plugins.studies.results import Data, is_judged, number, unsolved_total


@frozen
class LinkRisk:
    """Without a repair time nothing is known of a failure. An unsolved one holds only what was found until then."""

    link_id: str
    failures_per_year: float | None
    repair_time: int | None
    supported: bool | None = None
    customers_out: float | None = None
    """At the worst start."""
    critical_loads: tuple[str, ...] = ()
    customer_hours: float | None = None
    """For one failure, as is the volume."""
    undelivered_volume: float | None = None
    loads: tuple[str, ...] = field(default=(), repr=False)
    """Those that it harms at any start."""
    stopped: tuple[int, ...] = field(default=(), repr=False)

    @property
    def is_ranked(self) -> bool:
        return self.failures_per_year is not None and self.repair_time is not None

    @property
    def customer_hours_per_year(self) -> float | None:
        return self._yearly(self.customer_hours)

    @property
    def undelivered_volume_per_year(self) -> float | None:
        return self._yearly(self.undelivered_volume)

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _SAVED} | {"critical_loads": list(self.critical_loads)}

    def _yearly(self, once: float | None) -> float | None:
        return None if once is None or self.failures_per_year is None else once * self.failures_per_year


_YEARLY = ("customer_hours_per_year", "undelivered_volume_per_year")
_ONCE = ("customers_out", "customer_hours", "undelivered_volume")
_SAVED = ("link_id", "supported", "failures_per_year", "repair_time", *_ONCE, *_YEARLY)


@frozen(kw_only=True, repr=False)
class RiskResult(StudyResult):
    study: ClassVar[str] = "risk"
    main_table: ClassVar[str] = "links"

    links: Sequence[LinkRisk]
    """Worst first, and last those that cannot be ranked."""
    counts: Literal["customers", "loads"]
    by_segment: bool
    references: Sequence[str]
    """The name of each element, by its number."""

    @property
    def customer_hours_per_year(self) -> float | None:
        return _total([link.customer_hours_per_year for link in self.links])

    @property
    def undelivered_volume_per_year(self) -> float | None:
        return _total([link.undelivered_volume_per_year for link in self.links])

    @property
    def harmful(self) -> bool:
        """A link that was not solved, or not tried, is not known to be harmless."""
        return any(link.loads or not link.supported for link in self.links)

    def summary(self) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in ("counts", "by_segment", *_YEARLY)}
        return StudyResult.summary(self) | own | {"duration": None}

    @classmethod
    def scores_of(cls, data: Data) -> Scores:
        title = _("Load-hours a year") if data["counts"] == "loads" else _("Customer-hours a year")
        hours = Column("customer_hours_per_year", title, "number")
        volume = Column("undelivered_volume_per_year", _("Undelivered a year"), "volume")
        links = data["links"]
        reaching = sum(bool(link["critical_loads"]) for link in links)
        critical = Column("critical_links", _("Links that harm critical loads"), "count")
        return Scores(
            [
                *((column, number(data[column.key])) for column in (hours, volume)),
                (critical, reaching if any(link["supported"] for link in links) else None),
                unsolved_total(sum(link["supported"] is False for link in links)),
            ],
            Column("link_id", _("Link"), element="link"),
            [(hours, {(str(link["link_id"]),): number(link[hours.key]) for link in links})],
            bool(data["passes"]),
            is_judged=is_judged(data),
            if_unlisted=0.0,
        )

    def reply_fields(self, excerpt: Excerpt) -> dict[str, Any]:
        return {
            "unranked_links": sum(not link.is_ranked for link in self.links),
            "unsolved_links": sum(link.supported is False for link in self.links),
            "links": excerpt.page(self.links),
        }

    def to_report(self, options: RenderOptions) -> Report:
        display, ranked = self.display(options), [link for link in self.links if link.is_ranked]
        risky = [link for link in ranked if link.loads or not link.supported]
        pairs = Table.lazy(
            [Column("link_id", _("Link"), element="link"), Column("load_id", _("Critical load"))],
            lambda: ((link.link_id, load) for link in self.links for load in link.critical_loads),
        )
        return Report(
            _("{network}: renewal risk of scenario {scenario}").format(
                network=self.base.network, scenario=self.case_name
            ),
            sentences([*self.before_any_failure(), *self._conclusion(display, ranked), *self.what_was_not_judged()]),
            "bad" if any(link.critical_loads for link in risky) else "good" if self.passes else "warning",
            display,
            [Section(_("Links to renew first"), table=self._table(risky))] if risky else [],
            {"links": self._table(self.links).ranked(len(ranked)), "critical": pairs},
            self.warnings,
            assumptions=self.assumptions(),
            analysis=self.base,
            map=self._map,
        )

    def assumptions(self) -> list[str]:
        over_time = _("Time: each repair and {recovery} after it, as a mean over the hours at which it may start.")
        over_time = over_time.format(recovery=duration_text(self.timing.recovery))
        segments = (
            _("A repair shuts the whole segment of its link.")
            if self.by_segment
            else _("A repair shuts its link alone.")
        )
        hours, *others = StudyResult.assumptions(self)
        return [over_time if self.timing.over_time else hours, segments, *others]

    def _conclusion(self, display: Display, ranked: Sequence[LinkRisk]) -> Iterator[str]:
        if not ranked:
            yield _("No link has both a failure_rate and a repair_time, so none can be ranked.")
        if unsolved := [link.link_id for link in self.links if link.supported is False]:
            sentence = _("Repairs that have no solution, so that the totals are only lower bounds: {links}.")
            yield sentence.format(links=listing(unsolved, NAMED))
        if (total := self.customer_hours_per_year) is not None:
            by_customer = _("Failures cost {hours} customer-hours a year, and leave {volume} undelivered.")
            by_load = _("Failures cost {hours} load-hours a year, and leave {volume} undelivered.")
            volume = display.quantity("volume", self.undelivered_volume_per_year)
            yield (by_load if self.counts == "loads" else by_customer).format(
                hours=f"{total:,.0f}" if total >= 100 else figure(total, 1), volume=volume
            )
        if total and (first := [link for link in ranked if link.customer_hours_per_year][:NAMED]):
            yield _("Renew first: {links}, which hold {share:.0%} of that.").format(
                links=listing([link.link_id for link in first]),
                share=sum(link.customer_hours_per_year or 0.0 for link in first) / total,
            )
        if critical := sorted({load for link in self.links for load in link.critical_loads}):
            yield _("Critical loads that one repair can harm: {loads}.").format(loads=listing(critical))
        if 0 < len(ranked) < len(self.links):
            sentence = _("Links without rates, which these totals leave out: {count:,} of {total:,}.")
            yield sentence.format(count=len(self.links) - len(ranked), total=len(self.links))

    def _columns(self) -> list[Column]:
        out, once, yearly = _("Customers out"), _("Customer-hours"), _("Customer-hours a year")
        if self.counts == "loads":
            out, once, yearly = _("Loads out"), _("Load-hours"), _("Load-hours a year")
        return [
            Column("customer_hours_per_year", yearly, "number"),
            Column("failures_per_year", _("Failures a year"), "number"),
            Column("customers_out", out, "count"),
            Column("customer_hours", once, "number", detail=True),
            Column("repair_time", _("Repair time"), "duration", detail=True),
            Column("undelivered_volume_per_year", _("Undelivered a year"), "volume", detail=True),
        ]

    def _table(self, links: Sequence[LinkRisk]) -> Table:
        figures = self._columns()
        columns = [
            Column("link_id", _("Link"), element="link"),
            *figures,
            Column("critical_loads", _("Critical loads")),
        ]
        return Table.lazy(
            columns,
            lambda: (
                (link.link_id, *(getattr(link, column.key) for column in figures), Several.of(link.critical_loads))
                for link in links
            ),
        )

    def _map(self) -> maps.Map:
        columns, names = self._columns(), self.references
        number = {link.link_id: index for index, link in enumerate(self.base.links)}
        cases = [
            maps.Case(
                link.link_id,
                [names[element] for element in link.stopped],
                [getattr(link, column.key) for column in columns],
                [maps.Effect("lost", link.loads)] if link.loads else [],
                bool(link.supported),
                owners=[names[number[link.link_id]]],
            )
            for link in self.links
            if link.stopped
        ]
        return maps.Map(self.base, cases=cases, case_scales=list(map(maps.Scale, columns)))


def _total(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) if known else None
