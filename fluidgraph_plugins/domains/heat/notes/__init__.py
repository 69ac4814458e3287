"""Reading an inspection note: normalise it, cut it into tokens, give each temperature its role, reconcile them.

A figure is left out only where its own words explain it. Any other is tried as a surface, a rise, an ambient and a step
on top of another, and if any of these raises the grade the reader asks. So an unknown word costs a question.
"""

from decimal import Decimal

from attrs import Factory, frozen

from fluidgraph_plugins.domains.heat.notes.joints import site_of_hottest
from fluidgraph_plugins.domains.heat.notes.mentions import Mention, find_mentions
from fluidgraph_plugins.domains.heat.notes.method import Method, read_method
from fluidgraph_plugins.domains.heat.notes.normalising import language_of, normalise
from fluidgraph_plugins.domains.heat.notes.readings import Readings
from fluidgraph_plugins.domains.heat.notes.reconciling import amend, reconcile
from fluidgraph_plugins.domains.heat.notes.site import Site
from fluidgraph_plugins.domains.heat.notes.tokens import tokenise
from fluidgraph_plugins.domains.heat.wording import Language

LONGEST_NOTE = 20_000
"""In characters. A longer note is not read at all, since its hottest joint could be anywhere in it."""


@frozen
class Note:
    text: str
    language: Language
    readings: Readings
    mentions: tuple[Mention, ...] = ()
    site: Site = Factory(Site)
    method: Method = "unstated"
    numbers: frozenset[Decimal] = frozenset()
    """Every number in it that could be a temperature, in °C."""

    @property
    def bars_live_work(self) -> bool:
        return self.method in ("outage", "unclear")


def read_note(text: str, completing: Note | None = None) -> Note:
    """Read a note, or the reply to a question about `completing`. A text with a site of its own is a new note."""
    language = language_of(text[:LONGEST_NOTE])
    if len(text) > LONGEST_NOTE:
        return Note(text, language, Readings(problem="too_long"))
    plain = normalise(text)
    tokens = tokenise(plain)
    mentions = find_mentions(plain, tokens)
    site = site_of_hottest(plain, mentions, reconcile(mentions))
    numbers = frozenset(token.number.celsius() for token in tokens if token.number) | {m.value for m in mentions}
    is_new = site.voltage or (site.part and len({mention.role for mention in mentions}) > 1)
    if completing and mentions and not is_new and completing.readings.problem != "too_long":
        text, language = f"{completing.text}\n{text}", completing.language
        mentions, numbers = amend(list(completing.mentions), mentions), completing.numbers | numbers
        site, plain = completing.site | site, normalise(text)
    return Note(text, language, reconcile(mentions), tuple(mentions), site, read_method(plain), numbers)
