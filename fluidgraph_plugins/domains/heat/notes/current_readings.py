"""Whether a temperature is today's reading, and whether one that is not can safely be left out."""

from typing import Literal

from fluidgraph_plugins.domains.heat.notes.labelling import Labelled
from fluidgraph_plugins.domains.heat.notes.readings import is_weather
from fluidgraph_plugins.domains.heat.notes.roles import Assigned, Role
from fluidgraph_plugins.domains.heat.notes.vocabulary import PLACES, Kind, says

Standing = Literal["sure", "unsure", "aside"]
"""A number is set `aside` where its words make it a limit, a bound, a supposition, the climate or an old reading."""
Judged = tuple[Labelled, Role, Standing]

PAST = (Kind.PAST, Kind.RECENT)


def with_standings(every: list[Assigned]) -> list[Judged]:
    assigned = [(found, role) for found, role in every if role != "else"]
    todays = (at for at, (found, role) in enumerate(assigned) if found.time is Kind.NOW and role != "ambient")
    last_today = max(todays, default=-1)
    judged: list[Judged] = [
        (*each, _standing(each, assigned[at - 1] if at else None, today_follows=last_today > at))
        for at, each in enumerate(assigned)
    ]
    judged += [(found, role, "aside") for found, role in every if role == "else" and found.number.unit]
    return sorted(judged, key=lambda each: each[0].token.end)


def may_hide_a_reading(aside: Labelled, measured: set[str | None], outdated: tuple[Kind | None, ...]) -> bool:
    """Whether a number that was set aside may still be a joint's temperature, as it is unless its words rule that out.

    `measured` holds the places that have a reading, with None if one of them could be of any place.
    """
    is_unmeasured = aside.where is not None and not measured & {None, aside.where}
    if aside.nearest(Kind.IF):  # "if it passes 90 °C" is a threshold, "if loaded it will be 90 °C" a forecast
        return not says("crossing", aside.lead)
    if (limit := aside.nearest(Kind.LIMIT)) and limit not in aside.after:
        # "the lug is over its rating at 115 °C", "phase B set off the alarm at 118 °C"
        is_reached = aside.nearest(Kind.THAN) or (aside.nearest(Kind.PHASE) and aside.where not in measured)
        return bool(aside.where and is_reached and not aside.nearest(Kind.BELOW))
    if limit or is_unmeasured:  # "phase B 95 °C (limit exceeded)"
        return is_unmeasured
    if aside.nearest(Kind.BELOW):  # "well below 90 °C" is a limit, "just under 90 °C at noon" a reading
        return not (aside.ends_clause or aside.mentions(Kind.LIMIT))
    if aside.nearest(Kind.CLIMATE):
        return not is_weather(aside.number.celsius())
    return aside.time not in outdated


def _standing(assigned: Assigned, previous: Assigned | None, *, today_follows: bool) -> Standing:
    found, role = assigned
    if found.is_arrival and found.token.gap.strip() and found.nearest(Kind.THAN) and found.nearest(Kind.LIMIT):
        return "aside" if found.nearest(Kind.IF, *PAST) else "sure"  # "over its rating at 115 °C"
    if found.bound_to(Kind.LIMIT, Kind.BELOW) or found.nearest(Kind.IF) or found.led_by(Kind.FROM):
        return "aside"
    if found.nearest(Kind.CLIMATE) and not found.nearest(Kind.SURFACE, Kind.RISE, *PLACES):
        return "unsure" if role == "ambient" and found.number.low == found.number.high else "aside"
    if found.time not in PAST:
        return "unsure" if found.nearest(Kind.LIMIT) else "sure"
    if today_follows:
        return "aside"
    if found.time is Kind.RECENT and (previous is None or previous[0].time is Kind.RECENT):
        return "unsure"  # the whole note may be about yesterday
    follows_old_ambient = previous and previous[1] == "ambient" and previous[0].bound_to(found.time)
    return "aside" if follows_old_ambient or found.bound_to(found.time) else "unsure"
