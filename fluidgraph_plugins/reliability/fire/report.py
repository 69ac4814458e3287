"""The report of a study of fire flow."""

from collections.abc import Iterator, Sequence

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.units import kilopascals, litres_per_second
from fluidgraph_plugins.clock import time_text
from fluidgraph_plugins.outages.doubts import merged
from fluidgraph_plugins.outages.fires import MOST_FLOW
from fluidgraph_plugins.reliability.fire.findings import FireFindings, Hydrant
from fluidgraph_plugins.reliability.fire.lead import fire_lead
from fluidgraph_plugins.reporting import Column, Display, Report, Section, Table
from fluidgraph_plugins.reporting.analysis import case_name, display_of
from fluidgraph_plugins.reporting.assumptions import demand_assumed
from fluidgraph_plugins.reporting.changes import scenario_assumed
from fluidgraph_plugins.reporting.doubts import already_in_doubt, doubt_cell, doubt_sentences, in_doubt
from fluidgraph_plugins.reporting.maps import Colouring, Map, Scale
from fluidgraph_plugins.reporting.registers import carried_columns

_NAMED = 5


def fire_report(result: FireFindings, options: RenderOptions) -> Report:
    base, display, table = result.base, display_of(result.base, options), _table(result)
    beforehand = [*(in_doubt if base.failed or base.changes else already_in_doubt)(result.doubts)]
    return Report(
        _("{network}: fire flow in scenario {scenario}").format(network=base.network, scenario=case_name(base)),
        sentences(
            [
                *beforehand,
                *_conclusion(result),
                *_after_failures(result),
                *_doubts(result),
                _time(result),
            ]
        ),
        "good" if result.is_sound else "warning" if all(hydrant.suffices for hydrant in result.hydrants) else "bad",
        display,
        [Section(_("Hydrants, least flow first"), table=table)],
        {"hydrants": table.ranked()},
        result.warnings,
        map=lambda: Map(base, colourings=_colourings(result, table)),
        lead=fire_lead(result, [sentences([*beforehand, *_doubts(result)])]),
        assumptions=[*_assumptions(result, display), *scenario_assumed(base)],
        analysis=base,
    )


def _conclusion(result: FireFindings) -> Iterator[str]:
    hydrants, solved = result.hydrants, [hydrant for hydrant in result.hydrants if hydrant.supported]
    if not result.base.topology.supported:
        yield _("The network is not solved even without a fire.")
        yield result.base.topology.unsupported_reason or ""
    elif len(solved) < len(hydrants):
        unsolved = [hydrant for hydrant in hydrants if not hydrant.supported]
        yield _("Not solved, so not known to give any flow: {ids}.").format(ids=_named(unsolved))
    if result.has_own_flows:
        yield _("Hydrants that give their required flow at {residual}: {count:,} of {total:,}.").format(
            residual=kilopascals(result.residual),
            count=sum(bool(hydrant.passes) for hydrant in hydrants),
            total=sum(hydrant.required_flow is not None for hydrant in hydrants),
        )
        if failing := [hydrant for hydrant in hydrants if hydrant.passes is False]:
            yield _("These do not: {ids}.").format(ids=_named(failing))
        if unrated := [hydrant for hydrant in hydrants if hydrant.required_flow is None]:
            yield _("No flow is required of {ids}; --flow gives one.").format(ids=_named(unrated))
    elif result.flow is not None:
        yield _("Hydrants that give {flow} at {residual}: {count:,} of {total:,}.").format(
            flow=litres_per_second(result.flow),
            residual=kilopascals(result.residual),
            count=sum(bool(hydrant.passes) for hydrant in hydrants),
            total=len(hydrants),
        )
    else:
        sentence = _("Hydrants tried at a residual of {residual}: {total:,}.")
        yield sentence.format(residual=kilopascals(result.residual), total=len(hydrants))
    if dry := [hydrant for hydrant in solved if not hydrant.available_flow]:
        yield _("Able to give nothing: {ids}.").format(ids=_named(dry))
    if beyond := [hydrant for hydrant in solved if hydrant.available_flow and _cannot_draw(hydrant)]:
        yield _("The required flow cannot be drawn at all, so there is no residual pressure, at {ids}.").format(
            ids=_named(beyond)
        )
    if weakest := next((hydrant for hydrant in solved if hydrant.available_flow), None):
        words = {"id": weakest.name or weakest.node_id, "flow": litres_per_second(weakest.available_flow or 0.0)}
        yield _weakest(weakest).format(**words, other=weakest.limited_by)


def _cannot_draw(hydrant: Hydrant) -> bool:
    """A negative pressure measures a shortfall, and no gauge would show it."""
    return (hydrant.residual_pressure or 0.0) < 0


def _weakest(hydrant: Hydrant) -> str:
    if hydrant.limit is None:
        return _("{id} gives at least {flow}.")
    if hydrant.limit == "velocity":
        return _("The least flow is {flow}, at {id}, limited by the velocity in {other}.")
    if hydrant.limit == "supply":
        return _("The least flow is {flow}, at {id}, which is all that can reach it.")
    if hydrant.limited_by == hydrant.node_id:
        return _("The least flow is {flow}, at {id}, limited by its own pressure.")
    return _("The least flow is {flow}, at {id}, limited by the pressure at {other}.")


def _after_failures(result: FireFindings) -> Iterator[str]:
    tried = [hydrant for hydrant in result.hydrants if hydrant.worst_failure]
    if result.is_judged and result.failures_tried is not None:
        count = sum(bool(hydrant.passes_after_failure) for hydrant in result.hydrants)
        yield _("Hydrants that pass even after their worst single failure: {count:,}.").format(count=count)
    if worst := min(tried, key=lambda hydrant: hydrant.flow_after_failure or 0.0, default=None):
        yield _("The worst single failure is {failure}, which leaves {id} with {flow}.").format(
            failure=worst.worst_failure, id=worst.node_id, flow=litres_per_second(worst.flow_after_failure or 0.0)
        )
    if unsolved := [*dict.fromkeys(id for hydrant in result.hydrants for id in hydrant.unsolved_failures)]:
        yield _("These failures were not solved, and may be worse: {ids}.").format(ids=listing(unsolved, _NAMED))


def _doubts(result: FireFindings) -> Iterator[str]:
    if doubtful := [hydrant for hydrant in result.hydrants if hydrant.doubts or hydrant.doubts_after_failure]:
        yield _("In doubt, and so not known to give that much: {ids}.").format(ids=_named(doubtful))
        yield from doubt_sentences(merged(each.doubts + each.doubts_after_failure for each in doubtful))


def _time(result: FireFindings) -> str | None:
    sentence = _("This is at peak demand, {time}; choose another time with --at.")
    return sentence.format(time=time_text(result.base.time, result.base.clock_start)) if result.at_peak else None


def _assumptions(result: FireFindings, display: Display) -> Iterator[str]:
    yield _(
        "Time: one instant, {time} from the start, with tanks and pumps as normal running has them. "
        "How long the tanks could feed a fire is not judged."
    ).format(time=time_text(result.base.time, result.base.clock_start))
    if result.keep_everywhere:
        limits = _("Limits: {residual} at the hydrant, and {keep} at every junction that has as much without the fire.")
    else:
        limits = _("Limits: {residual} at the hydrant, and {keep} at every load that has as much without the fire.")
    others = _("Other junctions keep their own minimum, or else zero; or a full vacuum if they have 1 m or less.")
    limits = limits.format(residual=kilopascals(result.residual), keep=kilopascals(result.keep))
    yield sentences([limits, others, _("Losses in the hydrant and its lead are not included.")])
    if result.max_velocity is not None:
        velocity = display.quantity("velocity", result.max_velocity)
        yield _("Velocity: at most {velocity} in each pipe that is slower without the fire.").format(velocity=velocity)
    yield demand_assumed(result.base.demand_model or "fixed")
    yield _("Fire: one at a time, drawn in full on top of the node's demand. Pressure controls react to it.")
    if result.failures_tried is not None:
        yield _("Failures: each link and source in service ({count:,}), one at a time.").format(
            count=result.failures_tried
        )


def _named(hydrants: Sequence[Hydrant]) -> str:
    return listing([hydrant.name or hydrant.node_id for hydrant in hydrants], _NAMED)


def _table(result: FireFindings) -> Table:
    columns = [
        Column("node_id", _("Hydrant"), element="node"),
        Column("static_pressure", _("Static pressure"), "pressure", detail=result.failures_tried is not None),
        Column("available_flow", _("Available flow"), "flow"),
        Column("limited_by", _("Limited by"), "reference"),
        Column("limit", _("Limit"), detail=True),
    ]
    if any(hydrant.name for hydrant in result.hydrants):
        columns[:1] = [Column("node_id", _("Node"), element="node"), Column("name", _("Hydrant"))]
    if result.has_own_flows:
        columns.append(Column("required_flow", _("Required flow"), "flow"))
    if result.is_judged:
        columns += [Column("residual_pressure", _("Residual pressure"), "pressure"), Column("passes", _("Passes"))]
    if result.failures_tried is not None:
        columns += [
            Column("worst_failure", _("Worst failure"), "reference"),
            Column("flow_after_failure", _("Flow after it"), "flow"),
            Column("unsolved_failures", _("Unsolved failures"), detail=True),
        ]
        if result.is_judged:
            columns.append(Column("passes_after_failure", _("Passes after it"), detail=True))
    for key, title in (
        ("available_flow_doubts", _("Doubts at the available flow")),
        ("doubts_after_failure", _("Doubts after a failure")),
    ):
        if any(getattr(hydrant, key) for hydrant in result.hydrants):
            columns.append(Column(key, title))
    verdicts = {True: _("yes"), False: _("no"), None: None}
    limits = {"pressure": _("pressure"), "velocity": _("velocity"), "supply": _("supply")}
    unlimited = _("none up to {flow}").format(flow=litres_per_second(MOST_FLOW))

    def row(hydrant: Hydrant) -> tuple[object, ...]:
        worded = {
            "limit": limits[hydrant.limit] if hydrant.limit else unlimited if hydrant.supported else None,
            "residual_pressure": None if _cannot_draw(hydrant) else hydrant.residual_pressure,
            "passes": verdicts[hydrant.passes],
            "passes_after_failure": verdicts[hydrant.passes_after_failure],
            "available_flow_doubts": doubt_cell(hydrant.available_flow_doubts),
            "doubts_after_failure": doubt_cell(hydrant.doubts_after_failure),
            "unsolved_failures": ", ".join(hydrant.unsolved_failures),
        }
        return tuple(worded.get(column.key, getattr(hydrant, column.key)) for column in columns)

    carried, texts = carried_columns([hydrant.attributes or {} for hydrant in result.hydrants], columns)
    rows = zip(result.hydrants, texts, strict=True)
    return Table.lazy([*columns, *carried], lambda: ((*row(hydrant), *text) for hydrant, text in rows))


def _colourings(result: FireFindings, table: Table) -> list[Colouring]:
    limits = {"available_flow": result.flow, "residual_pressure": result.residual, "flow_after_failure": result.flow}
    failing = {f"node:{each.node_id}" for each in result.hydrants if each.passes is False or each.available_flow == 0}
    if result.has_own_flows:
        limits |= {"available_flow": None, "flow_after_failure": None}
    return [
        Colouring(
            Scale(column, "low", limits[column.key]),
            {f"node:{row[0]}": row[index] for row in reversed(table.rows)},
            failing if column.key == "available_flow" else (),
        )
        for index, column in enumerate(table.columns)
        if column.key in limits
    ]
