"""The temperatures that a note mentions, each in °C with its role."""

from collections.abc import Iterator
from decimal import Decimal

from attrs import evolve, frozen

from fluidgraph_plugins.domains.heat.notes.current_readings import PAST, may_hide_a_reading, with_standings
from fluidgraph_plugins.domains.heat.notes.labelling import Labelled, label_numbers
from fluidgraph_plugins.domains.heat.notes.roles import DIFFERENCES, Role, assign_roles
from fluidgraph_plugins.domains.heat.notes.steps import UNBOUNDED, steps
from fluidgraph_plugins.domains.heat.notes.tokens import Token
from fluidgraph_plugins.domains.heat.notes.vocabulary import BREAKS, NAMES, PLACES, Kind, says


@frozen
class Mention:
    role: Role
    value: Decimal
    """In °C. Of a range, the end that grades higher."""
    text: str = ""
    sure: bool = True
    """False where it may be a limit, an earlier reading or the climate."""
    open_ended: bool = False
    phase: str | None = None
    """The phase measured or, for `between`, the one compared with."""
    subject: str | None = None
    """Equal for two mentions that give the same label for the same place."""
    sentence: int = 0
    end: int = 0
    """Its place in the note."""


def find_mentions(text: str, tokens: list[Token]) -> list[Mention]:
    numbers = list(label_numbers(tokens))
    units = {found.number.unit for found in numbers if found.before or found.after}  # not the floor 3F
    in_fahrenheit = "c" not in units and ("f" in units or any(says("fahrenheit", token.gap) for token in tokens))
    if in_fahrenheit:
        numbers = [found.in_unit("f") if found.number.unit == "degree" else found for found in numbers]
    elif len(numbers) == 1 and len(tokens) <= 3 and numbers[0].ends_clause and not numbers[0].token.gap:
        numbers = [numbers[0].in_unit(numbers[0].number.unit or "c")]  # the reply "25"

    judged = with_standings(assign_roles(numbers))
    measured = {found.where for found, role, standing in judged if role in ("surface", "rise") and standing != "aside"}
    # A joint does not mend itself: only a repair or a later inspection outdates a reading.
    outdated = () if says("unmended", text) else (*PAST, Kind.NOW, None) if says("mended", text) else (Kind.PAST,)
    mentions = []
    for found, role, standing in judged:
        number = found.in_unit("f") if in_fahrenheit and not found.number.unit else found
        if standing != "aside":
            mentions.append(_mention(number, role, sure=standing == "sure"))
        elif role == "ambient" and found.led_by(Kind.FROM):  # the cooler end of a range may be the one that held
            mentions.append(_mention(number, "unknown", sure=False))
        elif role not in ("ambient", "between", "else") and may_hide_a_reading(found, measured, outdated):
            mentions.append(_mention(number, "change" if role in DIFFERENCES else "stray", sure=False))
    for found, role, value, sure in steps(judged):
        vague: Role = "stray" if role == "surface" else "change"
        mentions.append(evolve(_mention(found, role if sure else vague, sure=sure), value=value, subject=None))
    return [*mentions, *_unread(tokens)]


def _mention(found: Labelled, role: Role, *, sure: bool) -> Mention:
    name = found.nearest(*NAMES)
    place = found.compared_with if role == "between" else found.nearest(Kind.PHASE, Kind.PEER)
    return Mention(
        role,
        found.number.celsius(difference=role in DIFFERENCES, lowest=role == "ambient"),
        found.token.text.strip(),
        sure,
        found.number.open_ended or found.led_by(Kind.THAN),
        place.place if place else None,
        f"{found.place} {name.text}" if name else None,
        found.sentence,
        found.token.end,
    )


def _unread(tokens: list[Token]) -> Iterator[Mention]:
    """Each phase or surface that was not measured, was too hot to be, or has words where other phases have figures."""
    last, is_of_a_quantity, lists_phases = None, False, False
    for token in tokens:
        is_of_a_quantity &= token.kind in (Kind.CHANGE, Kind.TOO_HOT) and not says("later", token.gap)
        is_of_a_quantity |= token.kind is Kind.QUANTITY
        if token.kind is Kind.TOO_HOT and not is_of_a_quantity:  # "the load doubled"
            yield Mention("stray", UNBOUNDED, token.text, sure=False)
        phase = last.place if last and last.kind is Kind.PHASE else None
        lists_phases |= bool(phase and token.number)
        is_in_words = lists_phases and phase and phase.isascii() and token.kind in BREAKS and token.gap.strip()
        if last and (token.kind is Kind.MISSING or (is_in_words and not says("sound", token.gap))):
            yield Mention("unread", Decimal(0), last.text, phase=phase)
        if token.kind not in (Kind.MEASURED, Kind.COMMA, Kind.VERSUS, Kind.THAN):
            last = token if token.kind in (Kind.SURFACE, *PLACES) else None
