"""The result of a risk study, and its report."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal

from attrs import field, frozen

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.results import plain_rows
from fluidgraph_core.units import figure
from fluidgraph_plugins.clock import duration_text
from fluidgraph_plugins.reliability.renewal.failures import never_failing
from fluidgraph_plugins.reliability.renewal.rows import YEARLY, LinkRisk
from fluidgraph_plugins.reliability.renewal.shares import LoadRisk, ValveRisk
from fluidgraph_plugins.reliability.running.study_result import StudyResult
from fluidgraph_plugins.reporting import Column, Display, Report, Section, Table, maps
from fluidgraph_plugins.reporting.joining import Several, with_particulars
from fluidgraph_plugins.reporting.lead import Figure, Lead
from fluidgraph_plugins.reporting.model import Row
from fluidgraph_plugins.segments.valves import Valve, valve_table
from fluidgraph_plugins.simulation.basis import NAMED, OVER_TIME_SCHEMA
from fluidgraph_plugins.studies import Excerpt, Scores
from fluidgraph_plugins.studies.results import Data, is_judged, number, unsolved_total

_TIED = 1e-6

_MOST_DRAWN = 500
"""Links of a segment. Each of them would repeat it on the page, and with few valves it is most of the network."""


@frozen(kw_only=True, repr=False, slots=False)
class RiskResult(StudyResult):
    study: ClassVar[str] = "risk"
    table_names: ClassVar[Sequence[str]] = ("links", "critical", "loads", "valves")
    main_table: ClassVar[str] = "links"

    links: Sequence[LinkRisk]
    """Worst first, and last those that cannot be ranked."""
    counts: Literal["customers", "loads"]
    customers: float
    loads: Sequence[LoadRisk]
    """Worst first."""
    rank_valves: Callable[[], list[ValveRisk]] | None = field(eq=False)
    """None where no valves are known."""
    longer_than: int
    registered: Sequence[Valve]
    unrated: tuple[str, ...]
    """The sources and groups that have no failure rate, and so are taken never to fail."""
    starts_averaged: int
    references: Sequence[str]
    """The name of each element, by its number."""

    @property
    def by_segment(self) -> bool:
        return self.rank_valves is not None

    @cached_property
    def valves(self) -> list[ValveRisk]:
        """Worst first. They take further repairs, which are solved when they are first asked for."""
        return self.rank_valves() if self.rank_valves else []

    @property
    def dry_customer_hours_per_year(self) -> float | None:
        return _total([link.dry_customer_hours_per_year for link in self.links])

    @property
    def minutes_per_property(self) -> float | None:
        return _total([link.minutes_per_property for link in self.links])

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
        own = {name: getattr(self, name) for name in ("counts", "customers", "by_segment", "longer_than", *YEARLY)}
        return StudyResult.summary(self) | own | {"duration": None, "schema_version": OVER_TIME_SCHEMA}

    def to_dict(self) -> dict[str, Any]:
        return StudyResult.to_dict(self) | {"loads": plain_rows(self.loads)}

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
                *((column, number(data.get(column.key))) for column in _dry_columns(data["counts"])),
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
            "links": excerpt.page_of_harm(self.links, lambda link: link.loads or not link.supported),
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
            [Section(_("Links to renew first"), table=with_particulars(self._table(risky), self.base))]
            if risky
            else [],
            {"links": self._table(self.links).ranked(len(ranked)), "critical": pairs, "loads": self._load_table()}
            | ({"valves": self._valve_table()} if self.by_segment else {}),
            self.warnings,
            assumptions=self.assumptions(),
            analysis=self.base,
            map=self._map,
            lead=self._lead(ranked),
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
        stated = [over_time if self.timing.over_time else hours, segments]
        if self.starts_averaged < len(self.timing.starts):
            sentence = _("Starts: {count} of the {total} hours, and all of them for a repair whose harm varies much.")
            stated.append(sentence.format(count=self.starts_averaged, total=len(self.timing.starts)))
        sentence = _("Minutes per property: dry spells of at least {time}. Two that are under an hour apart are one.")
        stated.append(sentence.format(time=duration_text(self.longer_than)))
        return [*stated, *never_failing(self.unrated), *others]

    def _conclusion(self, display: Display, ranked: Sequence[LinkRisk]) -> Iterator[str]:
        if not ranked:
            yield _("No link has both a failure_rate and a repair_time, so none can be ranked.")
        yield from self._unsolved()
        if (total := self.customer_hours_per_year) is not None:
            by_customer = _("Failures cost {hours} customer-hours a year, and leave {volume} undelivered.")
            by_load = _("Failures cost {hours} load-hours a year, and leave {volume} undelivered.")
            volume = display.quantity("volume", self.undelivered_volume_per_year)
            yield (by_load if self.counts == "loads" else by_customer).format(hours=rounded(total), volume=volume)
            yield _("Of those hours {hours} are with no water, and the minutes per property are {minutes}.").format(
                hours=rounded(self.dry_customer_hours_per_year or 0.0),
                minutes=rounded(self.minutes_per_property or 0.0),
            )
        if first := self._first_to_renew(ranked):
            yield first
        if critical := sorted({load for link in self.links for load in link.critical_loads}):
            yield _("Critical loads that one repair can harm: {loads}.").format(loads=listing(critical))
        yield from self._unranked(ranked)

    def _lead(self, ranked: Sequence[LinkRisk]) -> Lead:
        figures = [
            Figure(self._columns()[0].title, self.customer_hours_per_year, "number"),
            Figure(_("Minutes per property"), self.minutes_per_property, "number"),
        ]
        if self.basis.critical:  # with none stated, a zero would say that they are safe
            reaching = sum(bool(link.critical_loads) for link in self.links)
            figures.append(Figure(_("Links that harm critical loads"), reaching))
        caveats = [*self.caveats(), *self._unsolved(), *self._unranked(ranked)]
        return Lead(_("Renewal risk"), self._first_to_renew(ranked) or "", figures, caveats)

    def _first_to_renew(self, ranked: Sequence[LinkRisk]) -> str | None:
        risky = [link for link in ranked if link.customer_hours_per_year]
        if not risky:
            return None
        # One that ties with the last that is named has the same claim.
        least = (risky[:NAMED][-1].customer_hours_per_year or 0.0) * (1 - _TIED)
        first = [link for link in risky if (link.customer_hours_per_year or 0.0) >= least]
        share = sum(link.customer_hours_per_year or 0.0 for link in first) / (self.customer_hours_per_year or 1.0)
        sentence = _("Renew first: {links}, which hold {share:.0%} of the risk.")
        return sentence.format(links=listing([link.link_id for link in first]), share=share)

    def _unsolved(self) -> Iterator[str]:
        if unsolved := [link.link_id for link in self.links if link.supported is False]:
            sentence = _("Repairs that have no solution, so that the totals are only lower bounds: {links}.")
            yield sentence.format(links=listing(unsolved, NAMED))

    def _unranked(self, ranked: Sequence[LinkRisk]) -> Iterator[str]:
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
            *_dry_columns(self.counts),
        ]

    def _load_table(self) -> Table:
        columns = [
            Column("load_id", _("Load"), element="load"),
            Column("hours_per_year", _("Hours out a year"), "number"),
            Column("dry_hours_per_year", _("Hours dry a year"), "number"),
            Column("customers", _("Customers"), "count"),
            Column("causes", _("Mostly from")),
            Column("share", _("Their share"), "number"),
        ]

        def row(load: LoadRisk) -> Row:
            share = "" if load.share is None else load.share
            return (
                load.load_id,
                load.hours_per_year,
                load.dry_hours_per_year,
                load.customers,
                ", ".join(load.causes),
                share,
            )

        return Table.lazy(columns, lambda: map(row, self.loads))

    def _valve_table(self) -> Table:
        more = (
            _("Load-hours a year more if stuck") if self.counts == "loads" else _("Customer-hours a year more if stuck")
        )
        columns = [
            Column("customer_hours_if_stuck", more, "number"),
            Column("closures_per_year", _("Closed a year"), "number"),
        ]

        def rows() -> Sequence[Row]:
            cells = [(each.customer_hours_per_year, each.failures_per_year) for each in self.valves]
            return valve_table([each.valve for each in self.valves], columns, cells, self.registered).rows

        return Table.lazy(valve_table([], columns, [], self.registered).columns, rows)

    @cached_property
    def _are_all_links(self) -> bool:
        return all(link.kind == "link" for link in self.links)

    def _table(self, links: Sequence[LinkRisk]) -> Table:
        figures, shared = self._columns(), set() if self._are_all_links else set(self.references)

        def name(link: LinkRisk) -> str:
            return f"link:{link.link_id}" if link.kind == "link" and f"link:{link.link_id}" in shared else link.link_id

        columns = [
            Column("link_id", _("Link"), element="link" if self._are_all_links else "either"),
            *figures,
            Column("critical_loads", _("Critical loads")),
        ]
        return Table.lazy(
            columns,
            lambda: (
                (name(link), *(getattr(link, column.key) for column in figures), Several.of(link.critical_loads))
                for link in links
            ),
        )

    def _map(self) -> maps.Map:
        columns, names = self._columns(), self.references
        number = {link.link_id: index for index, link in enumerate(self.base.links)}

        def case(link: LinkRisk) -> maps.Case:
            owners = [names[number[link.link_id]]] if link.kind == "link" else [link.link_id] * (link.kind == "source")
            inside = link.section.links if link.section else []
            is_drawn = len(inside) <= _MOST_DRAWN
            too_many = _("Its repair shuts {count:,} links, which are too many to draw.").format(count=len(inside))
            return maps.Case(
                link.link_id,
                [names[element] for element in link.stopped] if is_drawn else owners,
                [getattr(link, column.key) for column in columns],
                [maps.Effect("lost", link.loads)] if link.loads else [],
                bool(link.supported),
                notes=[] if is_drawn else [too_many],
                shut=[names[k] for k in inside] if is_drawn else [],
                valves=[valve.site for valve in link.section.valves] if link.section else [],
                owners=owners,
            )

        cases = [case(link) for link in self.links if link.stopped]
        return maps.Map(self.base, cases=cases, case_scales=list(map(maps.Scale, columns)))


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else figure(value, 1)


def _dry_columns(counts: str) -> list[Column]:
    dry = _("Dry load-hours a year") if counts == "loads" else _("Dry customer-hours a year")
    return [
        Column("dry_customer_hours_per_year", dry, "number", detail=True),
        Column("minutes_per_property", _("Minutes per property"), "number", detail=True),
    ]


def _total(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return math.fsum(known) if known else None
