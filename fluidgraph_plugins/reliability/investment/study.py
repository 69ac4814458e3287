"""Choosing what to build for a budget."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Literal

from attrs import fields_dict, frozen

from fluidgraph_core import Diagnostic, Dimension, InputError, Network
from fluidgraph_core.language import N_, _
from fluidgraph_core.model import situation_of
from fluidgraph_core.options import PYTHON_ONLY, options_of, wrong_type
from fluidgraph_plugins.cancelling import Cancelled
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.reliability.fire.study import FireOptions
from fluidgraph_plugins.reliability.investment.fires import FireGoal
from fluidgraph_plugins.reliability.investment.ledger import Ledger
from fluidgraph_plugins.reliability.investment.outcome import fire_findings, repair_findings, shared_findings
from fluidgraph_plugins.reliability.investment.placement import place_valves
from fluidgraph_plugins.reliability.investment.projects import Catalogue, Programme
from fluidgraph_plugins.reliability.investment.renewals import renew_pipes
from fluidgraph_plugins.reliability.investment.repairs import RepairGoal
from fluidgraph_plugins.reliability.investment.result import InvestmentResult
from fluidgraph_plugins.reliability.investment.search import Specialist, search, try_all
from fluidgraph_plugins.reliability.investment.tables import Candidate, Price, read_candidates, read_prices
from fluidgraph_plugins.reliability.renewal.study import RiskOptions, repairs_of
from fluidgraph_plugins.segments.sections import known_valves
from fluidgraph_plugins.studies import AsTool, option, study

_FEW = 12
"""So many projects are tried in every combination, and so many more of a kind one by one."""
_SOME = 40


@frozen
class InvestOptions(RiskOptions, FireOptions):
    budget: float = option("The most to spend, in the currency of the costs.", minimum=0, label=N_("Budget"))
    goal: Literal["risk", "minutes", "worst", "fire"] = option(
        "Least customer-hours a year, minutes per property, worst repair or failing hydrants.", "risk", label=N_("Goal")
    )
    candidates: Iterable[Candidate] | None = option(
        "A table of name, cost and change.", None, takes="table", read=read_candidates, label=N_("Candidates")
    )
    valve_cost: float | None = option(
        "The cost of a valve at any pipe end that has none.", None, minimum=0, label=N_("Cost of a valve")
    )
    prices: Iterable[Price] | None = option(
        "A table of diameter, cost (/m) and the keys of a new pipe.",
        None,
        takes="table",
        read=read_prices,
        label=N_("Prices"),
    )
    residual: float | None = option(  # type: ignore[assignment]
        "What the hydrant must keep: '14 m', '20 psi'.", None, takes=Dimension.PRESSURE, label=N_("Residual pressure")
    )
    marks_from: None = option("It is always today's network.", None, hidden=PYTHON_ONLY)


_TOOL = AsTool(
    description="""Choose the valves, mains, renewals and upsizing that do most for a budget.

    It needs costs, from candidates, valve_cost or prices; never estimate any. goal='fire' needs residual and flow.
    Returns the goal's figure before and after, and programme, each with its cost and gain. Call it the best only if
    exhaustive is true.
    """
)


@study(
    InvestOptions,
    InvestmentResult,
    title=N_("Choose what to build"),
    exports={"save": "Write the network with the programme built in, as .toml or .inp."},
    tool=_TOOL,
)
def invest(network: Network, options: InvestOptions, job: Job) -> InvestmentResult:
    """Choose the valves, mains and renewals that do most for a budget.

    What can be bought comes from --candidates, --valve-cost and --prices. With --goal fire it takes the options of
    fireflow, and otherwise those of risk. Ctrl-C ends a long search with the best programme so far.

      fluidgraph invest city.toml --budget 500000 --valves valves.csv --valve-cost 4000 --save plan.toml
    """
    _check(network, options)
    catalogue = _catalogue(network, options, job)
    projects, specialists = catalogue.projects, list[Specialist]()
    valves = [number for number, project in enumerate(projects) if project.is_one_valve]
    pipes = [number for number, project in enumerate(projects) if project.pipe is not None]
    findings: Callable[[Programme, bool], dict[str, Any]]
    if options.goal == "fire":
        fires = FireGoal(catalogue, options.to(FireOptions), network.at if network.is_instant else None, job)
        ledger, findings = Ledger(catalogue, fires, options.budget), partial(fire_findings, fires)
        specialists += [partial(fires.upsize, ledger)] * bool(pipes)
        listed = set(range(len(projects))).difference(valves)
    else:
        times = (values.get("repair_time") for project in projects for values in project.changes.values())
        as_built = options.to(RiskOptions, scenario=None, fail=(), valves=None)
        outages, found = repairs_of(catalogue.situation(Programme()).network, as_built, job, times)
        repairs = RepairGoal(options.goal, catalogue, found, options.repair_seconds, job)
        ledger, findings = Ledger(catalogue, repairs, options.budget), partial(repair_findings, repairs, outages)
        specialists += [partial(place_valves, ledger, repairs)] * bool(valves)
        specialists += [partial(renew_pipes, ledger, repairs)] * bool(pipes)
        listed = set(range(len(projects))).difference(valves if len(valves) > _SOME else ())
        listed |= repairs.valves_between_segments()
    listed -= set(pipes if len(pipes) > _SOME else ())

    is_proved, best, size = False, None, len(network.elements)
    try:
        if len(valves) == len(projects) > _FEW and options.goal != "fire":
            is_proved = specialists.pop()(Programme())
        is_proved = is_proved or try_all(ledger, size)
        if not is_proved:
            search(ledger, sorted(listed), specialists, size)
        best = ledger.pruned(ledger.best)
        found_out = findings(best, True)
    except (KeyboardInterrupt, Cancelled):
        best, is_proved = None, False
        found_out = findings(ledger.best, False)
    return InvestmentResult(
        engine=job.engine, goal=options.goal, exhaustive=is_proved, **shared_findings(ledger, best), **found_out
    )


def _catalogue(network: Network, options: InvestOptions, job: Job) -> Catalogue:
    written, candidates = network.origin or network, options.candidates or ()
    valves = known_valves(network, options.valves)
    if valves is None and (options.valve_cost is not None or any(candidate.valves for candidate in candidates)):
        valves = []
    catalogue = Catalogue(
        job.engine, written, situation_of(written, options.scenario, options.fail, job.engine), valves
    )
    if valves == [] and options.valves is None and network.options.valves is None:
        message = _("There are no isolation valves, so any repair shuts down all that is joined to it.")
        advice = _("List the valves in a CSV file with the columns link and node.")
        catalogue.warnings.append(Diagnostic("no_isolation_valves", "warning", message, suggestion=advice))
    catalogue.add_candidates(candidates)
    if options.valve_cost is not None:
        catalogue.add_valves(options.valve_cost)
    catalogue.add_replacements([*(options.prices or ())])
    return catalogue


def _check(network: Network, options: InvestOptions) -> None:
    for name, kind in (("candidates", Candidate), ("prices", Price)):
        given = getattr(options, name)
        if given is not None and not (isinstance(given, list | tuple) and all(isinstance(g, kind) for g in given)):
            raise wrong_type(name, given, _("Give the name of a CSV or .xlsx file, a DataFrame, or a list of dicts."))
    if not (math.isfinite(options.budget) and math.isfinite(options.valve_cost or 0.0)):
        raise InputError.of("invalid_numeric_range", _("A budget and a cost must be finite."))
    if (options.candidates, options.valve_cost, options.prices) == (None, None, None):
        advice = _("Give --candidates, --valve-cost or --prices.")
        raise InputError.of("invalid_option", _("Nothing can be bought, since no cost is known."), advice)
    is_fire, declared = options.goal == "fire", options_of(InvestOptions)
    own, others = (FireOptions, RiskOptions) if is_fire else (RiskOptions, FireOptions)
    idle = [
        *(fields_dict(others).keys() - fields_dict(own).keys() - {"valves", "most_cases"}),
        *["valve_cost"] * is_fire,
        *["longer_than", "dry_below"] * (options.goal != "minutes"),
    ]
    unused = sorted(declared[name].long_flag for name in idle if getattr(options, name) != declared[name].default)
    if unused := unused + ["--at"] * (network.is_instant and not is_fire):
        message = _("{option} does not apply to {other}.").format(option=unused[0], other=f"--goal {options.goal}")
        raise InputError.of("invalid_option", message)
    if is_fire and options.residual is None:
        raise InputError.of("invalid_option", _("The goal fire needs --residual, and a flow that is required."))
