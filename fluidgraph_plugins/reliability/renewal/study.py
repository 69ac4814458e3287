"""Ranking links, sources and groups by the customer-hours that their failures cost in a year."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from attrs import evolve, frozen

from fluidgraph_core import Diagnostic, Network
from fluidgraph_core.language import N_, _
from fluidgraph_core.model import situation_of, with_dependants
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.clock import Time, duration_of, recovery_of
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import evaluator_for, varies_with_time
from fluidgraph_plugins.reliability.renewal.consequences import Consequences, Repair
from fluidgraph_plugins.reliability.renewal.failures import Failure, failures_of, unrated_parts, whole_seconds
from fluidgraph_plugins.reliability.renewal.result import RiskResult
from fluidgraph_plugins.reliability.renewal.rows import LinkRisk
from fluidgraph_plugins.reliability.renewal.shares import by_load, by_valve
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy
from fluidgraph_plugins.reliability.running.study_result import starting_point
from fluidgraph_plugins.segments.sections import Sections, ValvesOption, known_valves, no_valves_known
from fluidgraph_plugins.studies import AsTool, FailureOptions, HarmOptions, option, study
from fluidgraph_plugins.studies.shared import MarksOption


@frozen(slots=False)
class RiskOptions(MarksOption, ValvesOption, HarmOptions):
    duration: Time | None = option(
        "The repair time of links that state none: 8h, 2d.",
        None,
        takes="duration",
        flag="--for",
        label=N_("Repair time"),
    )
    longer_than: Time | None = option(
        "The shortest dry spell that counts for minutes per property: 3h unless given.",
        None,
        takes="duration",
        label=N_("Shortest spell that counts"),
    )

    @property
    def repair_seconds(self) -> int | None:
        return None if self.duration is None else duration_of(self.duration)


_TOOL = AsTool(
    "assess_risk",
    """Rank links, sources and groups by the customer-hours that their failures cost in a year.

    It needs failure_rate and repair_time, from the file or from data; never estimate either. Returns the totals a year,
    minutes_per_property, and links, worst first. Where counts is 'loads', no customers are stated and each load is one.
    Null figures mean no rates or no solution, not no harm.
    """,
)


@study(
    RiskOptions,
    RiskResult,
    title=N_("Rank links for renewal"),
    no_instant=N_("A repair takes time, so risk has no one instant. Leave out --at."),
    tool=_TOOL,
)
def risk(network: Network, options: RiskOptions, job: Job) -> RiskResult:
    """Rank links for renewal by customer-hours lost a year.

    It needs failure_rate and repair_time on links, and counts each load's customers where they are stated. Sources and
    groups count if they have a rate. --table loads and --table valves give the risk by load and by valve.

      fluidgraph risk city.inp --data pipes.csv --data customers.csv --valves valves.csv
    """
    outages, found = repairs_of(network, options, job)
    known, network = known_valves(network, options.valves), outages.network
    sections = Sections(outages.evaluator.situation, known)
    failures = failures_of(network, sections, options.repair_seconds)
    found.solve(failure.repair for failure in failures if failure.repair)
    critical = {node.id for node in outages.basis.drawing if node.critical}
    return RiskResult(
        links=sorted(_rows(failures, sections, found, critical), key=_worst_first),
        loads=by_load(failures, found),
        rank_valves=None if known is None else partial(by_valve, failures, sections, found),
        registered=sections.valves,
        counts="loads" if outages.basis.customers is None else "customers",
        customers=found.customers.sum().item(),
        longer_than=found.evaluator.conditions.longer_than,
        unrated=unrated_parts(network),
        starts_averaged=len(found.sample),
        references=network.graph.references,
        **starting_point(outages, [*lacking_rates(failures), *([no_valves_known()] if known is None else ())]),
    )


def repairs_of(
    network: Network, options: RiskOptions, job: Job, further: Iterable[float | None] = ()
) -> tuple[FailureStudy, Consequences]:
    """Set up for the repairs of a network, and for any that take `further` times."""
    network = network.origin or network
    changed = situation_of(network, options.scenario, engine=job.engine).network
    outages = options.to(FailureOptions, duration=None)
    if varies_with_time(changed):
        times = {*(part.repair_time for part in (*changed.elements, *changed.groups)), *further}
        seconds = [*map(whole_seconds, times), options.repair_seconds]
        outages = evolve(outages, duration=max(filter(None, seconds), default=None))
    found = FailureStudy(network, outages, job)
    evaluator = found.evaluator
    if options.longer_than is not None:
        evaluator = evaluator_for(evolve(evaluator.conditions, longer_than=recovery_of(options.longer_than)))
    return found, Consequences(evaluator, found.timing, job)


def lacking_rates(failures: Sequence[Failure]) -> Iterator[Diagnostic]:
    if lacking := [failure.id for failure in failures if failure.per_year is None or failure.repair is None]:
        message = _("These links lack a failure_rate or a repair_time, so they are not ranked: {links}.")
        advice = _("State them in the file, or in a table given with --data.")
        yield Diagnostic("missing_rates", "warning", message.format(links=listing(lacking, 5)), suggestion=advice)


def _rows(failures: Sequence[Failure], sections: Sections, found: Consequences, critical: set[str]) -> list[LinkRisk]:
    ids, network = found.evaluator.load_ids, found.evaluator.network

    @cache  # the links of a segment share these lists, which may be as long as the network
    def outcome(repair: Repair) -> dict[str, Any]:
        each = found[repair]
        loads = tuple(ids[load] for load in each.harmed.tolist())
        # What an unsolved repair did not find is not known to be nothing.
        out, hours, dry, interrupted, volume = (value if each.supported else value or None for value in each[1:6])
        return {
            "supported": each.supported,
            "customers_out": out,
            "customer_hours": hours,
            "dry_customer_hours": dry,
            "minutes": None if interrupted is None else found.minutes_per_property(interrupted),
            "undelivered_volume": volume,
            "critical_loads": tuple(filter(critical.__contains__, loads)),
            "loads": loads,
            "stopped": tuple(sorted(with_dependants(network, repair.stopped).difference(network.graph.groups))),
        }

    def row(failure: Failure) -> LinkRisk:
        if not (repair := failure.repair):
            return LinkRisk(failure.id, failure.per_year, None, kind=failure.kind)
        section = sections.around(failure.element) if failure.kind == "link" else None
        return LinkRisk(
            failure.id, failure.per_year, repair.seconds, kind=failure.kind, section=section, **outcome(repair)
        )

    return [*map(row, failures)]


def _worst_first(row: LinkRisk) -> tuple[float, ...]:
    figures = (row.customer_hours_per_year, row.undelivered_volume_per_year, row.customer_hours)
    return not row.is_ranked, row.supported is not False, *(-(figure or 0.0) for figure in figures)
