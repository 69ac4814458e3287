"""What an analysis comes to, in a few sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence

from fluidgraph_core import AnalysisResult, LoadResult
from fluidgraph_core.language import N_, _, ngettext
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.reporting.display import Display
from fluidgraph_plugins.reporting.doubts import in_doubt
from fluidgraph_plugins.reporting.lead import Figure
from fluidgraph_plugins.reporting.outlook import after_outlook, harmed_later, outlook_sentences
from fluidgraph_plugins.reporting.ranking import in_service, margin, worst_first

_NAMED = 5
_SHORTFALLS = {
    "UNREACHABLE": N_("Cut off: {loads}."),
    "LOW_PRESSURE": N_("Short of pressure: {loads}."),
    "HIGH_PRESSURE": N_("Under too much pressure: {loads}."),
    "LOW_FLOW": N_("Short of flow: {loads}."),
}


def conclusion_of(result: AnalysisResult) -> str:
    return sentences([*in_doubt(result.doubts), answer_of(result)])


def answer_of(result: AnalysisResult) -> str:
    """The conclusion without its doubts."""
    now = sentences([*_headline(result), *_services(result), *standbys_of(result), *_speed_limits(result)])
    return after_outlook(result, outlook_sentences(result), now)


def figures_of(result: AnalysisResult) -> list[Figure]:
    loads = result.loads
    if not loads or any(load.status == "UNSUPPORTED" for load in loads):
        return []
    failing, later = [load for load in loads if load.status in _SHORTFALLS], harmed_later(result)
    figures = [Figure(_("Loads not served"), len(failing), of=len(loads), tone="bad" if failing else None)]
    if later:
        figures.append(Figure(_("Harmed later"), len(later), tone="bad"))
        figures.append(Figure(_("First harm"), min(later.values()), "time", tone="bad"))
    if failing:
        figures.append(Figure(_("Demand affected"), sum(load.required_flow for load in failing), "flow"))
    if pressures := {
        each.load_id: each.pressure for each in loads if each.pressure is not None and not each.is_exchanger
    }:
        figures.append(Figure.of_least(_("Lowest pressure, at {id}"), pressures, "pressure"))
    elif flows := {load.load_id: load.useful_flow for load in loads if load.useful_flow is not None}:
        figures.append(Figure.of_least(_("Least flow, at {id}"), flows, "flow"))
    return figures[:4]


def standbys_of(result: AnalysisResult) -> Iterator[str]:
    if result.standbys:
        covers = [_("{standby} for {duty}").format(standby=id, duty=duty) for id, duty in result.standbys.items()]
        yield _("Standbys that have started: {covers}.").format(covers=listing(covers, _NAMED))


def _services(result: AnalysisResult) -> Iterator[str]:
    for service in sorted(result.services, key=lambda each: in_service(each.status))[:_NAMED]:
        sentence = _("The service {id} is out: it needs {needs} of its {total} loads, and has {served}.")
        if in_service(service.status):
            sentence = _("The service {id} stands: it needs {needs} of its {total} loads, and has {served}.")
        if service.served is not None:
            counts = {"needs": service.needs, "total": len(service.loads), "served": service.served}
            yield sentence.format(id=service.load_id, **counts)


def _speed_limits(result: AnalysisResult) -> Iterator[str]:
    if pumps := [warning.context["element"] for warning in result.warnings if warning.code == "pump_at_speed_limit"]:
        yield _("At a limit of speed, and so not holding their pressure: {ids}.").format(ids=listing(pumps, _NAMED))


def findings_of(result: AnalysisResult, display: Display) -> Iterator[str]:
    """What stands behind the conclusion: the demand at stake, what cuts it off, and where the reserve is least."""
    if failing := [load for load in result.loads if load.status in _SHORTFALLS]:
        yield _("The loads that are not served require {flow} of the total {total}.").format(
            flow=display.quantity("flow", sum(load.required_flow for load in failing)),
            total=display.quantity("flow", sum(load.required_flow for load in result.loads)),
        )
    if points := Counter(load.isolation_point for load in failing if load.isolation_point):
        yield _("Isolation points, where the supply is stopped: {ids}.").format(
            ids=listing([id for id, _count in points.most_common()])
        )
    served = [
        (margin(load.pressure, load.min_pressure), load.load_id) for load in result.loads if in_service(load.status)
    ]
    if spare := [(reserve, id) for reserve, id in served if reserve is not None]:
        reserve, id = min(spare)
        yield _("Of the loads that are served, {id} has the least pressure to spare: {margin}.").format(
            id=id, margin=display.quantity("pressure", max(reserve, 0.0))
        )
    if stored := [load.load_id for load in result.loads if load.on_storage]:
        yield _("Supplied by tanks alone, and so only for a time: {loads}.").format(loads=listing(stored, _NAMED))


def _headline(result: AnalysisResult) -> Iterator[str]:
    total, counts = len(result.loads), Counter(load.status for load in result.loads)
    reason = result.topology.unsupported_reason or ""
    if counts["UNSUPPORTED"] or (reason and not total):
        yield from (_("The network was not solved, so no load can be judged."), reason)
        return
    failing = worst_first(load for load in result.loads if load.status in _SHORTFALLS)
    if failing:
        yield ngettext(
            "{count} of {total} loads is not served.", "{count} of {total} loads are not served.", len(failing)
        ).format(count=len(failing), total=total)
        yield from (reason, *_shortfalls(failing))
    elif not total:
        yield _("Nothing draws water at this time, so there is no load to judge.")
    elif counts["UNRATED"]:
        yield _("Every load is supplied ({total} of {total}).").format(total=total)
    else:
        yield _("Every load is served ({total} of {total}).").format(total=total)
    if (unrated := counts["UNRATED"]) and unrated == total:
        yield _("None has a minimum pressure to be judged by; --min-pressure sets one.")
    elif unrated:
        yield ngettext(
            "{count} has no minimum pressure to be judged by; --min-pressure sets one.",
            "{count} have no minimum pressure to be judged by; --min-pressure sets one.",
            unrated,
        ).format(count=unrated)


def _shortfalls(failing: Sequence[LoadResult]) -> Iterator[str]:
    for status, sentence in _SHORTFALLS.items():
        if ids := [load.load_id for load in failing if load.status == status]:
            yield _(sentence).format(loads=listing(ids, _NAMED))
