"""A response, short enough to read out: what happens if nobody acts, what to do, and by when."""

import shlex
from collections.abc import Iterator

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _, ngettext
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.clock import offset_text, time_text
from fluidgraph_plugins.outages.harm import NOTABLE_RISE
from fluidgraph_plugins.reliability.response import charts
from fluidgraph_plugins.reliability.response.map import response_map
from fluidgraph_plugins.reliability.response.plans import Consequences, PlannedAction, ResponsePlan
from fluidgraph_plugins.reliability.response.result import Response
from fluidgraph_plugins.reporting import Column, Display, Report, Section, Table
from fluidgraph_plugins.reporting.doubts import doubt_sentences
from fluidgraph_plugins.reporting.lead import Figure, Lead, Tone
from fluidgraph_plugins.reporting.model import Verbatim
from fluidgraph_plugins.segments.valves import valve_table
from fluidgraph_plugins.simulation.basis import NAMED


class ResponseResult(Response):
    def to_report(self, options: RenderOptions) -> Report:
        run, network = self.run, self.run.situation.network
        display = Display.of(options, network.fluid.density, run.basis.clock_start)
        best, before = next(iter(self.plans), None), run.before
        section, column = run.incident.section, [Column("action", _("Action"))]
        orders = {
            **dict.fromkeys(section.valves, (_("close"),)),
            **dict.fromkeys(section.shut_valves, (_("keep shut"),)),
        }
        valves = valve_table([*orders], column, [*orders.values()])
        sections = [Section(_("Valves"), table=valves, whole=True)] if orders else []
        sections += [self._plan_section(plan, display) for plan in self.plans]
        if self.without.harmed and run.times:
            who = _("Loads out") if run.basis.customers is None else _("Customers out")
            sections.append(Section(who, chart=charts.out_chart(self.without, best), detail=True))
        if run.tanks and run.times:
            sections.append(Section(_("Tanks"), chart=charts.tank_chart(self.without, best), detail=True))
        sections += [Section(_("Plans"), table=self._plan_table(), detail=True)] if best else []
        if (loads := self._load_table()).rows:
            sections.append(Section(_("Loads"), table=loads, detail=True, whole=True))
        if best:
            words = shlex.join(word for action in best.actions for word in ("--action", action.text))
            lead_in = _("To see the best plan run, give simulate the same failure, --for {duration}, and:")
            again = [lead_in.format(duration=offset_text(run.duration)), Verbatim(words)]
            sections.append(Section(_("To try it"), again))
        said = [*run.basis.faults(), *self._shutting(), *self._unaided(display), *self._advice(display)]
        return Report(
            _("{network}: what to do about {failure}").format(network=network.name, failure=self._subject),
            sentences([*said, run.basis.unrated_sentence()]),
            self._tone,
            display,
            sections,
            {
                "actions": self._action_table(),
                "plans": self._plan_table(),
                "loads": loads,
                "valves": valves,
            },
            self.warnings,
            assumptions=[*run.outage_assumed(), self._searched(), *run.basis.assumptions()],
            analysis=before,
            map=lambda: response_map(self, before, self._when),
            lead=self._lead(display),
        )

    @property
    def _tone(self) -> Tone:
        if self.passes:
            return "warning" if self.plans or self.without.harmed else "good"
        return "bad" if self.without.harmed else "warning"

    @property
    def _subject(self) -> str:
        run, graph = self.run, self.run.situation.network.graph
        burst = (
            [_("the burst on {id}").format(id=graph.link_ids[run.incident.burst.link])] if run.incident.burst else []
        )
        return listing([*burst, *run.incident.names], NAMED) or _("the present state")

    def _when(self, seconds: float) -> str:
        return time_text(seconds, self.run.basis.clock_start)

    def _shutting(self) -> Iterator[str]:
        if valves := self.run.incident.section.valves:
            yield _("To shut it off, close {valves}.").format(valves=listing([*map(str, valves)], len(valves)))
        if self.inside:
            yield _("Off while it is shut: {loads}.").format(loads=listing(self.inside, NAMED))

    def _unaided(self, display: Display) -> Iterator[str]:
        without, run = self.without, self.run
        if not without.supported:
            yield _("The run has no solution to its end, so the harm is not known and no plan can be judged.")
        if without.first_harm is not None:
            yield ngettext(
                "If nobody acts, {count} load is harmed at {time}, and {volume} go undelivered.",
                "If nobody acts, {count} loads are harmed, the first at {time}, and {volume} go undelivered.",
                len(without.harmed),
            ).format(
                count=len(without.harmed),
                time=self._when(run.start + without.first_harm),
                volume=display.quantity("volume", without.undelivered_volume),
            )
            if without.first_dry is not None:
                yield _("The first is dry at {time}.").format(time=self._when(run.start + without.first_dry))
            yield from run.basis.people(without.harmed)
        elif run.passes:
            yield _("No load is harmed if nobody acts.")
        elif without.supported:
            yield _("No harm was found if nobody acts, but that is not certain.")
            yield from doubt_sentences(without.doubts)
        if run.incident.burst:
            yield _("The burst loses {volume}.").format(volume=display.quantity("volume", without.lost_volume))

    def _advice(self, display: Display) -> Iterator[str]:
        if self.plans:
            best = self.plans[0]
            if best.drawbacks:
                yield _("Every plan that helps has a drawback.")
            yield from map(self._order, best.actions)
            yield from self._outcome(best, display)
        elif self.without.harmed and self.without.supported:
            if self.passes:
                yield _("The services can spare the loads that are harmed.")
            yield _("No action helps.") if self.exhaustive else _("None of the plans that were tried helps.")

    def _order(self, action: PlannedAction) -> str:
        sentence = _("{action} at {time}, and by {latest} at the latest.")
        sentence = sentence if action.latest > action.time else _("{action} at {time}, and no later.")
        return sentence.format(action=action.words, time=self._when(action.time), latest=self._when(action.latest))

    def _outcome(self, plan: ResponsePlan, display: Display) -> Iterator[str]:
        yield from self._harm_after(plan, display)
        yield from self._side_effects(plan, display)

    def _harm_after(self, plan: ResponsePlan, display: Display) -> Iterator[str]:
        if plan.first_harm is None:
            yield _("Then no load is harmed.")
        else:
            yield ngettext(
                "Then {count} load is still harmed, from {time}, and {volume} go undelivered.",
                "Then {count} loads are still harmed, the first at {time}, and {volume} go undelivered.",
                len(plan.harmed),
            ).format(
                count=len(plan.harmed),
                time=self._when(self.run.start + plan.first_harm),
                volume=display.quantity("volume", plan.undelivered_volume),
            )

    def _side_effects(self, plan: ResponsePlan, display: Display) -> Iterator[str]:
        if plan.newly_harmed:
            yield _("This would harm {loads}.").format(loads=listing(plan.newly_harmed, NAMED))
        if (plan.pressure_rise or 0) >= NOTABLE_RISE * self.run.situation.network.instant.weight:
            yield _("Pressure rises by up to {rise}.").format(rise=display.quantity("pressure", plan.pressure_rise))
        yield from plan.drawbacks

    def _plan_section(self, plan: ResponsePlan, display: Display) -> Section:
        """The conclusion has the best already."""
        title = ngettext("With {count} action", "With {count} actions", len(plan.actions)).format(
            count=len(plan.actions)
        )
        told = sentences([*map(self._order, plan.actions), *self._outcome(plan, display)])
        return Section(title, [told], detail=plan is self.plans[0])

    def _searched(self) -> str:
        if not self.tried:
            return _("Plans: none was tried, since none could help.")
        every = _("Plans: every combination of up to {most} actions that could help was tried ({count:,}).")
        some = _("Plans: the likeliest {count:,} of up to {most} actions were tried, and not every combination.")
        return (every if self.exhaustive else some).format(most=self.most, count=self.tried)

    def _lead(self, display: Display) -> Lead:
        without, best, basis = self.without, next(iter(self.plans), None), self.run.basis
        figures = [Figure(_("Undelivered if nobody acts"), without.undelivered_volume, "volume")]
        if without.first_harm is not None:
            figures.append(Figure(_("First harm"), display.dated(self.run.start + without.first_harm), tone="bad"))
        if best:
            tone: Tone | None = None if best.harmed else "good"
            figures.append(Figure(_("Undelivered with the plan"), best.undelivered_volume, "volume", tone=tone))
            figures.append(Figure(_("Act by"), display.dated(min(action.latest for action in best.actions))))
        said = [*map(self._order, best.actions)] if best else [*self._advice(display)] or [*self._unaided(display)][:1]
        valves = [valve.site.name for valve in self.run.incident.section.valves]
        closing = [_("Close {valves}.").format(valves=listing(valves))] if valves else []
        if len(figures) < 2:
            figures.append(Figure(_("Loads harmed"), len(without.harmed) if without.supported else None))
        return Lead(
            _("What to do about {failure}").format(failure=self._subject),
            sentences([*closing, *said]),
            figures,
            [sentences(self._left_by(best, display)), sentences(basis.faults()), basis.unrated_sentence()],
            _("Action needed") if best else None,
        )

    def _left_by(self, plan: ResponsePlan | None, display: Display) -> Iterator[str]:
        """An order alone would pass for a cure."""
        if plan and plan.harmed:
            yield from self._harm_after(plan, display)
        if critical := self.run.basis.counted((plan or self.without).harmed)["critical_loads"]:
            yield _("Critical loads that are harmed: {loads}.").format(loads=listing(critical))
        if plan:
            yield from self._side_effects(plan, display)

    def _action_table(self) -> Table:
        columns = [
            Column("plan", _("Plan"), "count"),
            Column("element", _("Element"), element="either"),
            Column("words", _("Action")),
            Column("time", _("Time"), "time"),
            Column("latest", _("At the latest"), "time"),
            Column("text", _("As typed"), detail=True),
        ]
        ranked = ((rank, action) for rank, plan in enumerate(self.plans, 1) for action in plan.actions)
        return Table(columns, [(rank, a.element, a.words, a.time, a.latest, a.text) for rank, a in ranked])

    def _plan_table(self) -> Table:
        columns = [
            Column("actions", _("Actions")),
            Column("undelivered_volume", _("Undelivered"), "volume"),
            Column("loads_harmed", _("Loads harmed"), "count"),
            Column("first_harm", _("Harm after"), "duration"),
            Column("customer_hours", _("Customer-hours"), "count", detail=self.run.basis.customers is None),
        ]

        def row(name: str, each: Consequences) -> tuple[object, ...]:
            first = "" if each.supported and each.first_harm is None else each.first_harm
            return name, each.undelivered_volume, len(each.harmed), first, each.customer_hours

        rows = [row(listing([action.words for action in plan.actions], self.most), plan) for plan in self.plans]
        return Table(columns, [*rows, row(_("If nobody acts"), self.without)])

    def _load_table(self) -> Table:
        columns = [
            Column("load_id", _("Load"), element="load"),
            Column("hours_out", _("Time out if nobody acts"), "hours"),
            Column("hours_out_with_plan", _("Time out with the plan"), "hours"),
        ]
        best = self.plans[0] if self.plans else self.without
        before, after = ({load.load_id: load.hours_out for load in each.run.loads} for each in (self.without, best))
        return Table(
            columns, [(id, before[id], after[id]) for id in dict.fromkeys([*self.without.harmed, *best.harmed])]
        )
