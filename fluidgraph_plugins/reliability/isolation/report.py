"""A shutdown as one sheet for the crew."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.clock import DAY, WEEK, duration_text, time_text
from fluidgraph_plugins.reliability.isolation.crew import is_dry, load_table, sheet_lead, sheet_map
from fluidgraph_plugins.reliability.isolation.safe_duration import Safety, Window
from fluidgraph_plugins.reliability.isolation.sheet import Sheet
from fluidgraph_plugins.reporting import Column, Display, Report, Section, Table
from fluidgraph_plugins.reporting.charts import Chart
from fluidgraph_plugins.reporting.doubts import in_doubt
from fluidgraph_plugins.reporting.registers import accounts_table
from fluidgraph_plugins.segments.valves import valve_table
from fluidgraph_plugins.simulation import LoadHistory, tables
from fluidgraph_plugins.simulation.basis import NAMED

_DAYS = 7
_SHOWN_TO = 360
"""Seconds: tables give tenths of an hour."""


class IsolationResult(Sheet):
    def to_report(self, options: RenderOptions) -> Report:
        run, network, inside = self.run, self.run.situation.network, set(self.inside)
        display = Display.of(options, network.fluid.density, self.basis.clock_start)
        valves, windows, tanks = self._valve_table(), self._window_table(), tables.tank_table(self.tanks)
        columns = [Column("link_id", _("Link"), element="link"), Column("inside", _("Inside the section"))]
        links = Table(columns, [(link, _("yes")) for link in self.links])
        off = [load for load in self.shutdown.loads if load.load_id in inside]
        harmed, shut = self.harmed_outside, [(run.start, run.start + run.duration, _("Shut"))]
        low = [load for load in harmed if not is_dry(load)]
        tanks = evolve(tanks, columns=[evolve(column, dated=True) for column in tanks.columns])
        sections = [
            Section(_("Valves"), table=valves, whole=True),
            Section(_("Links inside the section"), [listing(self.links, len(self.links))]),
            Section(_("Loads inside the section, which are off"), table=load_table(self, off)),
            Section(_("Loads outside it that go dry"), table=load_table(self, [*filter(is_dry, harmed)])),
            Section(_("Loads outside it that are harmed, but not dry"), table=load_table(self, low)),
            Section(_("Tanks"), table=tanks, chart=tables.level_chart(run.times, self.tanks, shut)),
            self._window_section(),
        ]
        named = {"loads": tables.load_table(self.shutdown.loads), "valves": valves, "links": links, "tanks": tanks}
        is_bad = not run.supported or (harmed and not self.harms_only_spares)
        notified = load_table(self, [*off, *harmed])
        named |= accounts_table(network, notified.columns[1:4], {row[0]: row[1:4] for row in notified.rows})
        return Report(
            _("{network}: shutdown of {link}, scenario {scenario}").format(
                network=network.name, link=listing([self.link, *self.also]), scenario=run.situation.scenario_id
            ),
            sentences(
                [
                    *self._sources_inside(),
                    *self.basis.faults(),
                    *self._conclusion(display, off),
                    self.basis.unrated_sentence(),
                ]
            ),
            "bad" if is_bad else "good" if self.passes and not off else "warning",
            display,
            [section for section in sections if (section.table.rows if section.table else self.links)],
            named | {"windows": windows},
            self.warnings,
            assumptions=[*self._assumptions(), *self.basis.assumptions()],
            analysis=self.before,
            map=lambda: sheet_map(self),
            lead=sheet_lead(
                self,
                display,
                [
                    self._why_sooner(display),
                    *self._sources_inside(),
                    sentences(self.basis.faults()),
                    self.basis.unrated_sentence(),
                ],
            ),
        )

    def _when(self, seconds: float) -> str:
        return time_text(seconds, self.basis.clock_start)

    def _conclusion(self, display: Display, off: Sequence[LoadHistory]) -> Iterator[str]:
        run, harmed = self.run, self.harmed_outside
        outage = {"start": self._when(run.start), "duration": duration_text(run.duration)}
        if harmed:
            yield _(
                "Shutting it at {start} for {duration} harms loads outside the section, the first at {time}: {loads}."
            ).format(**outage, time=self._when(run.start + (harmed[0].first_harm or 0)), loads=_names(harmed))
        elif self.passes:
            yield _("Shutting it at {start} for {duration} harms no load outside the section.").format(**outage)
        yield from in_doubt(run.new_doubts)
        if not run.supported:
            sentence = _("The run has no solution from {time} on, so what follows is not known to be harmless.")
            yield sentence.format(time=self._when(max(run.times, default=0)))
        elif self.unsolved_starts:
            yield _("From some starts the run has no solution, so they are not known to be harmless.")
        if off:
            yield _("Off while it is shut: {loads}.").format(loads=_names(off))
        if self.harms_only_spares:
            yield _("The services can spare the loads that are harmed.")
        yield from self.basis.people(self.affected)
        if off or harmed:
            yield _("Undelivered: {volume}.").format(
                volume=display.quantity("volume", self.shutdown.undelivered_volume)
            )
        if self.safety:
            yield self._safe_for(self.safety.asked, None if len(self.starts) > _DAYS else self.starts[0])
            yield from self._limit(self.safety, display)
            yield from _until_dry(self.safety.asked)
        best = self.best_window
        if best and len({window.safe_duration for window in self.windows}) > 1:
            hour = _("The best hour to start is {start}.").format(start=self._when(best.start % DAY))
            yield sentences([hour, self._safe_for(best, best.start % DAY)])
        elif best:
            yield _("No starting hour is better than another.")

    def _sources_inside(self) -> Iterator[str]:
        if self.sources_inside:
            yield _(
                "Inside the section, with no valve to close, and so to be shut off or drained first: {sources}."
            ).format(sources=listing(self.sources_inside, len(self.sources_inside)))

    def _safe_for(self, window: Window, start: int | None) -> str:
        """With no `start`, it holds for any."""
        if window.safe_duration is None:
            sentence = _("From {start} it can stay shut for a week with no harm found outside the section.")
        elif not window.supported:
            sentence = _("From {start} it is known to be safe for {duration} only: a longer outage has no solution.")
        elif window.safe_duration:
            sentence = _("From {start}, the longest safe outage is {duration}.")
        else:
            sentence = _("From {start}, no outage is safe, however short.")
        when = _("its worst start") if start is None else self._when(start)
        return sentence.format(start=when, duration=duration_text(window.safe_duration or 0))

    def _why_sooner(self, display: Display) -> str | None:
        """An outage may have to end well before the harm of a long one begins, which would look like a mistake."""
        safe = self.safety and self.safety.asked.safe_duration
        if not (self.safety and safe and self.harmed_outside):
            return None
        is_sooner = safe + _SHOWN_TO < (self.harmed_outside[0].first_harm or 0)
        said = [self._safe_for(self.safety.asked, self.safety.asked.start), *self._limit(self.safety, display)]
        return sentences(said) if is_sooner else None

    def _limit(self, safety: Safety, display: Display) -> Iterator[str]:
        if limit := safety.limit:
            if safety.asked.safe_duration:
                short = _("A longer one from {start} leaves {loads} without enough water from {time}.")
                low = _("A longer one from {start} takes {loads} down to {pressure} from {time}.")
            else:
                short = _("Shutting it at {start} leaves {loads} without enough water from {time}.")
                low = _("Shutting it at {start} takes {loads} down to {pressure} from {time}.")
            yield (short if limit.lowest_pressure is None else low).format(
                start=self._when(limit.start),
                loads=listing(limit.loads, NAMED),
                pressure=display.quantity("pressure", limit.lowest_pressure),
                time=self._when(limit.start + limit.first_harm),
            )
            # A shorter spell says only by how little the outage that was tried is too long.
            if limit.harmed_for >= _SHOWN_TO:
                yield _("That lasts for {duration}.").format(duration=duration_text(limit.harmed_for))

    def _assumptions(self) -> Iterator[str]:
        run, count = self.run, len(self.starts)
        hours = _("Time: shut from {start} for {duration}, and followed for {recovery} after it is back.").format(
            start=self._when(run.start), duration=duration_text(run.duration), recovery=duration_text(run.recovery)
        )
        yield sentences([hours, _("That is the worst of {count} starts.").format(count=count) if count > 1 else None])
        if self.safety is None:
            return
        yield _("Safe: neither it nor a shorter outage harms a load outside the section, then or after the repair.")
        if not all(window.every_start for window in (self.safety.asked, *self.windows)):
            yield _(
                "In a network of this size, the shorter outages are tried only from the starts that are least safe for "
                "a long one. Give --from to try them all."
            )

    def _valve_table(self) -> Table:
        actions = ((self.valves, _("close")), (self.shut_valves, _("keep shut")), (self.stuck, _("stuck open")))
        cells = [[action] for valves, action in actions for _valve in valves]
        return valve_table([*self.valves, *self.shut_valves, *self.stuck], [Column("action", _("Action"))], cells)

    def _window_table(self) -> Table:
        def note(window: Window) -> str:
            return _("or longer") if window.safe_duration is None else "" if window.supported else _("unsolved beyond")

        rows = [
            (
                window.start % DAY,
                _at_least(window),
                note(window),
                window.start // DAY + 1,
                _rounded_down(window.dry_duration),
            )
            for window in self.windows
        ]
        return Table(
            [
                *_window_columns(),
                Column("note", _("Note")),
                Column("day", _("Worst day"), "count"),
                Column("dry_duration", _("Nobody dry for"), "duration"),
            ],
            rows,
        )

    def _window_section(self) -> Section:
        """The two halves of the day stand side by side, so that a terminal shows all of it."""
        (start, safe), rows = _window_columns(), [(window.start % DAY, _at_least(window)) for window in self.windows]
        half, notes = len(rows) // 2, []
        if any(window.safe_duration is None for window in self.windows):
            notes.append(_("168 h stands for a week or longer."))
        if unsolved := [self._when(window.start) for window in self.windows if not window.supported]:
            notes.append(
                _("From these starts, a longer outage has no solution: {starts}.").format(starts=listing(unsolved, 24))
            )
        table = Table([start, safe] * 2, [early + late for early, late in zip(rows[:half], rows[half:], strict=True)])
        best = self.best_window if len({window.safe_duration for window in self.windows}) > 1 else None
        marks = [(best.start % DAY, _("Best hour"))] if best else []
        chart = Chart(start, safe, [row[0] for row in rows], {"": [row[1] for row in rows]}, marks=marks)
        return Section(_("Longest safe outage by starting time"), notes, table, chart=chart, whole=True)


def _until_dry(window: Window) -> Iterator[str]:
    if window.dry_duration is None and window.safe_duration is not None:
        yield _("Nobody outside goes dry, even in a week.")
    elif window.dry_duration and window.dry_duration > (window.safe_duration or 0):
        yield _("Nobody outside goes dry in an outage of up to {duration}.").format(
            duration=duration_text(window.dry_duration)
        )


def _window_columns() -> tuple[Column, Column]:
    return Column("start", _("Start"), "time"), Column("safe_duration", _("Safe for"), "duration")


def _at_least(window: Window) -> int:
    return _rounded_down(window.safe_duration)


def _rounded_down(promised: int | None) -> int:
    return WEEK if promised is None else promised // _SHOWN_TO * _SHOWN_TO


def _names(loads: Sequence[LoadHistory]) -> str:
    return listing([load.load_id for load in loads], NAMED)
