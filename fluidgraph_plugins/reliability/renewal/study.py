"""Ranking links by the customer-hours that their failures cost in a year."""

import math
from collections.abc import Iterator

import numpy as np
from attrs import evolve, frozen

from fluidgraph_core import Diagnostic, Network
from fluidgraph_core.language import N_, _
from fluidgraph_core.model import situation_of
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.clock import DAY, Time, duration_of
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import varies_with_time
from fluidgraph_plugins.reliability.renewal.consequences import Consequence, Repair, consequences
from fluidgraph_plugins.reliability.renewal.result import LinkRisk, RiskResult
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy
from fluidgraph_plugins.reliability.running.study_result import starting_point
from fluidgraph_plugins.segments.sections import (
    Sections,
    ValvesOption,
    known_valves,
    no_valves_known,
)
from fluidgraph_plugins.studies import AsTool, FailureOptions, HarmOptions, option, study
from fluidgraph_plugins.studies.shared import MarksOption

YEAR = 365 * DAY


@frozen
class RiskOptions(MarksOption, ValvesOption, HarmOptions):
    duration: Time | None = option(
        "The repair time of links that state none: 8h, 2d.",
        None,
        takes="duration",
        flag="--for",
        label=N_("Repair time"),
    )


_TOOL = AsTool(
    "assess_risk",
    """Rank links for renewal by the customer-hours that their failures cost in a year.

    It needs failure_rate and repair_time on links, from the file or from data; never estimate either. Returns the
    totals a year, and links, worst first. Where counts is 'loads', no customers are stated and each load is one. A link
    with null figures lacks rates or is unsolved, not harmless.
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

    It needs failure_rate and repair_time on links, and counts each load's customers where they are stated.

      fluidgraph risk city.inp --data pipes.csv --data customers.csv --valves valves.csv
    """
    network = network.origin or network
    situation = situation_of(network, options.scenario, engine=job.engine)
    links = situation.network.links
    otherwise = None if options.duration is None else duration_of(options.duration)
    seconds = [duration_of(math.ceil(link.repair_time)) if link.repair_time else otherwise for link in links]
    outages = options.to(FailureOptions, duration=None)
    if varies_with_time(situation.network):
        outages = evolve(outages, duration=max(filter(None, seconds), default=None))
    failures, known = FailureStudy(network, outages, job), known_valves(network, options.valves)

    network, ids = failures.network, failures.basis.load_ids
    sections = Sections(failures.evaluator.situation, known)
    repairs = {number: Repair(sections.stopped_for(number), lasts) for number, lasts in enumerate(seconds) if lasts}
    nodes = failures.basis.drawing
    customers = failures.basis.customers
    found = consequences(
        failures, list(dict.fromkeys(repairs.values())), np.ones(len(ids)) if customers is None else customers
    )

    critical = {number for number, node in enumerate(nodes) if node.critical}
    names = {repair: tuple(ids[load] for load in each.harmed) for repair, each in found.items()}
    rows = []
    for number, link in enumerate(links):
        row = LinkRisk(link.id, None if link.failure_rate is None else link.failure_rate * YEAR, seconds[number])
        if repair := repairs.get(number):
            hit = tuple(ids[load] for load in sorted(critical.intersection(found[repair].harmed)))
            row = evolve(_with(row, found[repair]), critical_loads=hit, loads=names[repair], stopped=repair.stopped)
        rows.append(row)
    caveats = [
        *_lacking(rows),
        *([no_valves_known()] if known is None else ()),
    ]
    return RiskResult(
        links=sorted(rows, key=_worst_first),
        counts="loads" if customers is None else "customers",
        by_segment=known is not None,
        references=network.graph.references,
        **starting_point(failures, caveats),
    )


def _with(row: LinkRisk, found: Consequence) -> LinkRisk:
    """What an unsolved repair did not find is not known to be nothing."""
    out, hours, volume = (value if found.supported else value or None for value in found[1:4])
    return evolve(row, supported=found.supported, customers_out=out, customer_hours=hours, undelivered_volume=volume)


def _worst_first(row: LinkRisk) -> tuple[float, ...]:
    figures = (row.customer_hours_per_year, row.undelivered_volume_per_year, row.customer_hours)
    return not row.is_ranked, row.supported is not False, *(-(figure or 0.0) for figure in figures)


def _lacking(rows: list[LinkRisk]) -> Iterator[Diagnostic]:
    if lacking := [row.link_id for row in rows if not row.is_ranked]:
        message = _("These links lack a failure_rate or a repair_time, so they are not ranked: {links}.")
        advice = _("State them in the file, or in a table given with --data.")
        yield Diagnostic("missing_rates", "warning", message.format(links=listing(lacking, 5)), suggestion=advice)
