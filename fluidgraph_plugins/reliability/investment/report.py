"""The report of a programme."""

from collections.abc import Iterator

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.units import figure, litres_per_second
from fluidgraph_plugins.reliability.investment.findings import Investment, Purchase
from fluidgraph_plugins.reliability.renewal.result import rounded
from fluidgraph_plugins.reporting import Column, Report, Section, Table, maps
from fluidgraph_plugins.reporting.analysis import display_of
from fluidgraph_plugins.reporting.charts import Chart
from fluidgraph_plugins.reporting.display import Kind
from fluidgraph_plugins.reporting.joining import Several
from fluidgraph_plugins.reporting.lead import Figure, Lead
from fluidgraph_plugins.segments.valves import valve_table


def investment_report(result: Investment, options: RenderOptions) -> Report:
    cost, value = Column("cost", _("Cost"), "number"), Column("value", _measure(result), "number")
    gain = Column("gain", _("Lost without it"), "number")
    columns = [Column("name", _("Project")), cost, gain, Column("changes", _("Changes"), detail=True)]
    columns.append(Column("elements", _("Elements"), detail=True, element="either"))
    rows = [(p.name, p.cost, p.gain, "; ".join(p.changes), Several.of(_places(result, p))) for p in result.programme]
    curve = Table([cost, value], [(point.cost, point.value) for point in result.curve])
    tables = {"programme": Table(columns, rows), "curve": curve}
    if bought := [(valve, (p.name, p.gain)) for p in result.programme for valve in p.valves]:
        tables["valves"] = valve_table([v for v, _cells in bought], [columns[0], gain], [cells for _v, cells in bought])
    if result.goal == "fire":
        verdicts = [(id, _("yes")) for id in result.now_passing] + [(id, _("no")) for id in result.still_failing]
        tables["hydrants"] = Table(
            [Column("node_id", _("Hydrant"), element="node"), Column("passes", _("Passes"))], verdicts
        )
    costs, values = zip(*curve.rows, strict=True)
    chart = Chart(cost, value, costs, {value.title: values}, stepped=True)
    sections = [
        Section(_("Programme"), table=tables["programme"], whole=True),
        *_hydrant_sections(result),
        Section(_("What a smaller budget buys"), table=curve, chart=chart, detail=True),
    ]
    return Report(
        _("{network}: programme for a budget of {budget}").format(
            network=result.base.network, budget=_money(result.budget)
        ),
        sentences([*_conclusion(result), *_reservations(result), *result.caveats]),
        "warning" if result.interrupted or result.caveats or (result.after and not result.programme) else "good",
        display_of(result.base, options),
        sections if result.programme else [],
        tables,
        result.warnings,
        assumptions=[*result.assumptions, _("Costs are those given, in one currency. None is assumed.")],
        analysis=result.base,
        map=lambda: _map(result),
        lead=_lead(result),
    )


def _hydrant_sections(result: Investment) -> Iterator[Section]:
    for title, ids in (
        (_("Hydrants that then pass"), result.now_passing),
        (_("Hydrants that still fail"), result.still_failing),
    ):
        if ids:
            yield Section(title, [listing(ids, len(ids))], detail=True)


def _conclusion(result: Investment) -> Iterator[str]:
    shown = (lambda value: f"{value:,.0f}") if result.goal == "fire" else rounded
    words = {"measure": _measure(result), "before": shown(result.before), "after": shown(result.after)}
    if result.programme:
        yield _("{measure}: {before} today, and {after} for a cost of {cost}.").format(
            **words, cost=_money(result.cost)
        )
        yield _("Build: {names}.").format(names=listing([purchase.name for purchase in result.programme], 5))
    else:
        yield _("{measure}: {before} today. Nothing was found within the budget that lessens it.").format(**words)
    if result.programme and result.lacking_flow and result.lacking_flow[0]:
        before, after = map(litres_per_second, result.lacking_flow)
        yield _("The flow that they lack goes from {before} to {after}.").format(before=before, after=after)


def _reservations(result: Investment) -> Iterator[str]:
    counts = {"tried": result.tried, "candidates": result.candidates}
    if result.interrupted:
        yield _(
            "Interrupted: this is the best of {tried:,} programmes so far, and may hold what gains nothing."
        ).format(**counts)
    elif result.exhaustive:
        yield _("It is proved best: no set of the {candidates:,} candidates within the budget does better.").format(
            **counts
        )
    else:
        yield _("It is not proved best. Candidates: {candidates:,}. Programmes studied: {tried:,}.").format(**counts)
    if (own := result.after_by_own_marks) is not None and rounded(own) != rounded(result.after):
        sentence = _(
            "Once it is built, risk will give {value}, since it then judges some loads by other marks than today."
        )
        yield sentence.format(value=rounded(own))


def _measure(result: Investment) -> str:
    by_loads = result.counts == "loads"
    return {
        "risk": _("Load-hours a year") if by_loads else _("Customer-hours a year"),
        "minutes": _("Minutes per property"),
        "worst": _("Load-hours of the worst repair") if by_loads else _("Customer-hours of the worst repair"),
        "fire": _("Hydrants that fail"),
    }[result.goal]


def _money(amount: float) -> str:
    return f"{amount:,.0f}" if amount >= 1000 else figure(amount, 2, trim=True)


def _places(result: Investment, purchase: Purchase) -> list[str]:
    graph = result.built.graph
    return [
        *dict.fromkeys([*purchase.elements, *(graph.references[graph.link_index[v.link]] for v in purchase.valves)])
    ]


def _lead(result: Investment) -> Lead:
    kind: Kind = "count" if result.goal == "fire" else "number"
    figures = [Figure(_("Today"), result.before, kind), Figure(_("With the programme"), result.after, kind)]
    figures += [Figure(_("Cost"), _money(result.cost)), Figure(_("Projects"), len(result.programme))]
    subject = _("Programme for a budget of {budget}").format(budget=_money(result.budget))
    verdict = _("Proved best") if result.exhaustive else _("Best found")
    # The verdict says that it is proved, and that is no caveat.
    reservations = [*_reservations(result)][result.exhaustive and not result.interrupted :]
    return Lead(subject, next(_conclusion(result)), figures, [*reservations, *result.caveats], verdict)


def _map(result: Investment) -> maps.Map:
    def worth(gain: float | None) -> str:
        if result.goal == "fire" and gain is not None and gain < 1:
            return _("It adds flow, but no more hydrants would fail without it.")
        sentence = _("{measure}: {gain} more without it.")
        return "" if gain is None else sentence.format(measure=_measure(result), gain=rounded(gain))

    new = [
        maps.Annotation("new", [*p.elements, *(v.site for v in p.valves)], p.name, _money(p.cost), worth(p.gain))
        for p in result.programme
    ]
    return maps.Map(result.base, annotations=new, heading=_("Programme"))
