"""What the tools work from. It holds a model's arguments against the user's note, so that nothing is understated."""

from datetime import date
from decimal import Decimal
from pathlib import Path

from attrs import Factory, define, evolve

from fluidgraph_plugins.domains.heat.grading import Verdict, judge
from fluidgraph_plugins.domains.heat.notes import Note, read_note
from fluidgraph_plugins.domains.heat.notes.normalising import normalise
from fluidgraph_plugins.domains.heat.notes.readings import Readings, combine
from fluidgraph_plugins.domains.heat.notes.site import Site, read_site
from fluidgraph_plugins.domains.heat.tables import Tables
from fluidgraph_plugins.domains.heat.wording import say

_CONVERSION_ERROR = Decimal("0.06")
"""How far a model's conversion from °F, to one decimal, may be from ours."""


@define
class ToolContext:
    tables: Tables
    orders: Path
    note: Note = Factory(lambda: read_note(""))
    """Empty where a program calls the tools itself; its arguments then stand alone."""
    day: date = Factory(date.today)

    def site(self, *descriptions: str | None) -> Site:
        """A description may add to what the note says, but takes nothing from it."""
        return self.note.site | read_site(normalise("; ".join(filter(None, descriptions))))

    def verdict(self, ambient: Decimal | None, surface: Decimal | None, rise: Decimal | None) -> Verdict:
        """The note's own verdict, unless the given readings are a fair reading of it that grades higher."""
        given = judge(combine(ambient, surface, rise), self.tables, self.note)
        if not self.note.text:
            return given
        own = judge(self.note.readings, self.tables, self.note)
        stated = (ambient, surface) if None not in (ambient, surface) else (ambient, surface, rise)
        if given.rank > own.rank and self._is_in_note(*stated) and self._understates_nothing(given.readings):
            statements = (*given.statements, say(self.note.language, "unconfirmed"))
            return evolve(given, confirmed=False, statements=statements)
        return own

    def _is_in_note(self, *values: Decimal | None) -> bool:
        numbers = self.note.numbers
        return all(value is None or any(abs(value - n) <= _CONVERSION_ERROR for n in numbers) for value in values)

    def _understates_nothing(self, given: Readings) -> bool:
        """A contradiction is for the user to settle, and no temperature that may be the joint's can be left out."""
        known = self.note.readings
        surfaces = [each.surface for each in (known, *(doubt.readings for doubt in known.doubts))]
        hottest = max((surface for surface in surfaces if surface is not None), default=None)
        covers = hottest is None or (given.surface is not None and given.surface >= hottest - _CONVERSION_ERROR)
        return covers and not known.problem
