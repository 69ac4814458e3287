"""Whether a temperature is today's reading, and whether one that is not can safely be left out."""

from typing import Literal

from fluidgraph_plugins.domains.heat.notes.labelling import Labelled
from fluidgraph_plugins.domains.heat.notes.roles import Assigned, Role
from fluidgraph_plugins.domains.heat.notes.vocabulary import PLACES, Kind

Standing = Literal["sure", "unsure", "aside"]
"""A number is set `aside` where its words make it a limit, a bound, a supposition, the climate or an old reading."""
Judged = tuple[Labelled, Role, Standing]

PAST = (Kind.PAST, Kind.YESTERDAY)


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


def may_hide_a_reading(aside: Labelled, measured: set[str | None]) -> bool:
    """Whether a number that was set aside may still be all that the note says of some joint's temperature.

    `measured` holds the places that have a reading, with None if one of them could be of any place.
    """
    if aside.where is None:
        return False
    limit = aside.nearest(Kind.LIMIT)
    if limit is None or limit in aside.after:  # "phase B 95 °C (limit exceeded)"
        return not measured & {None, aside.where}
    # "the lug is over its rating at 115 °C", "phase B set off the alarm at 118 °C"
    is_reached = aside.nearest(Kind.THAN) or (aside.nearest(Kind.PHASE) and aside.where not in measured)
    return bool(is_reached) and not aside.nearest(Kind.IF, Kind.BELOW)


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
    if found.time is Kind.YESTERDAY and (previous is None or previous[0].time is Kind.YESTERDAY):
        return "unsure"  # the whole note may be about yesterday
    follows_old_ambient = previous and previous[1] == "ambient" and previous[0].bound_to(found.time)
    return "aside" if follows_old_ambient or found.bound_to(found.time) else "unsure"
