"""Figures that may add to another, as the second does in "62 °C, then it gained 50 °C".

There is no end to the ways of saying so. A figure is therefore a possible step unless its words show otherwise: that
it is a level of its own, or a difference that the note's readings hold already.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product

from fluidgraph_plugins.domains.heat.notes.current_readings import PAST, Judged
from fluidgraph_plugins.domains.heat.notes.labelling import Labelled
from fluidgraph_plugins.domains.heat.notes.readings import ROUNDING
from fluidgraph_plugins.domains.heat.notes.roles import DIFFERENCES, Role
from fluidgraph_plugins.domains.heat.notes.tokens import first
from fluidgraph_plugins.domains.heat.notes.vocabulary import PLACES, Kind, says

UNBOUNDED = Decimal(500)
"""Stands for a temperature that may be above every limit."""
_REACH = 10
"""How many figures away the other end of a difference may be."""
_HARDLY_WARM = 15
"""Nobody reports a joint so near the ambient in strange words, so such a figure may be a step from the ambient."""


def steps(judged: Sequence[Judged]) -> Iterator[tuple[Labelled, Role, Decimal, bool]]:
    """The surface or rise that each step leads to, and whether the note leaves no doubt that it is one."""
    current = [(found, role) for found, role, standing in judged if standing == "sure"]
    by_place = {found.where: found.number.celsius() for found, role in current if role == "surface"}
    ambient = max((found.number.celsius() for found, role in current if role == "ambient"), default=None)
    top: dict[Role, Decimal] = {}  # the highest surface and rise so far
    last: dict[Role, Decimal] = {}  # the latest, where it is surely today's
    for at, (found, role, standing) in enumerate(judged):
        size, other = found.number.celsius(difference=True), found.compared_with and found.compared_with.place
        is_step = standing != "aside" and _may_be_step(judged, at)
        if is_step and says("rate", found.clause):
            yield found, "surface", UNBOUNDED, False
        elif is_step and role == "between" and other and other in by_place and found.mentions(Kind.THAN, Kind.BY):
            yield found, "surface", by_place[other] + size, True  # "phase B is 30 °C hotter than phase A"
        elif is_step and (bases := _bases(judged, at, top)):
            for kind, base in bases.items():
                top[kind] = base + size
                if is_sure := last.pop(kind, None) == base and _is_said_to_add(found, role):
                    last[kind] = top[kind]
                yield found, kind, top[kind], is_sure
        else:
            if is_step and standing == "sure" and ambient is not None and size < ambient + _HARDLY_WARM:
                yield found, "rise", size, False
            if role in ("surface", "unknown", "stray", "rise") and not found.nearest(Kind.LIMIT, Kind.IF, Kind.CLIMATE):
                kind, value = ("rise", size) if role == "rise" else ("surface", found.number.celsius())
                top[kind] = max(value, top.get(kind, value))
                if standing == "sure":
                    last[kind] = value


def _may_be_step(judged: Sequence[Judged], at: int) -> bool:
    found, role, _standing = judged[at]
    if says("fall", found.lead) and not _names_a_base(found):
        return False
    if role in ("surface", "unknown", "stray"):
        return not (found.is_level or (found.mentions(Kind.THAN) and _is_borne_out(judged, at)))
    if role == "rise":  # "that rise is now 12 K greater"
        return not (found.compared_with or (found.is_complete and (found.token.joined or found.is_arrival)))
    if role not in ("gap", "change", "between") or _is_borne_out(judged, at):
        return False
    # "Clamp 58 °C, 10 °C more than last month" and "than phase A" only describe the reading.
    subject = first(found.words_before, *PLACES, Kind.VERSUS)
    current = ((each, kind) for _, (each, kind, state) in _around(judged, at) if state != "aside")
    measured = {each.where for each, kind in current if kind in ("surface", "rise", "unknown")}
    is_measured = bool(measured) and (not subject or subject.kind is Kind.VERSUS or subject.place in measured)
    is_twin = subject and found.compared_with and subject.place == found.compared_with.place  # one lug above another
    return bool(is_twin) or not (is_measured and (role == "between" or found.mentions(*PAST)))


def _is_said_to_add(found: Labelled, role: Role) -> bool:
    is_later = role in ("change", "gap") and says("later", found.lead)
    return (is_later or says("further", found.lead)) and not _names_a_base(found)


def _is_borne_out(judged: Sequence[Judged], at: int) -> bool:
    """Whether the note gives both ends of a difference, or where it ends. A change ends in a later reading."""
    found, role, _standing = judged[at]
    if at + 1 < len(judged) and judged[at + 1][0].is_arrival and judged[at + 1][0].sentence == found.sentence:
        return True
    no_ends = (*DIFFERENCES, "ambient") if role == "between" or first(found.words_before, *PLACES) else DIFFERENCES
    levels = [(index, *each) for index, each in _around(judged, at) if each[1] not in no_ends]
    is_change = role == "change" or _is_said_to_add(found, role)
    return any(
        abs(high.number.celsius() - low.number.celsius() - found.number.celsius(difference=True)) <= ROUNDING
        for (index, high, _, state), (_, low, _, start) in product(levels, repeat=2)
        if state != "aside" and (not is_change or index > at or start == "aside")
    )


def _bases(judged: Sequence[Judged], at: int, top: dict[Role, Decimal]) -> dict[Role, Decimal]:
    """The hottest figures before a step or, where it says that it is over something, around it."""
    if not _names_a_base(judged[at][0]):
        return dict(top)
    near = (each for index, (each, role, _) in _around(judged, at) if index != at and role not in DIFFERENCES)
    others = (each.number.celsius() for each in near if each.number.unit)
    return top | {"surface": max([*others, top.get("surface", Decimal(0))])}


def _names_a_base(found: Labelled) -> bool:
    return found.mentions(Kind.THAN, Kind.VERSUS, Kind.AMBIENT, *PAST)


def _around(judged: Sequence[Judged], at: int) -> Iterator[tuple[int, Judged]]:
    start = max(at - _REACH, 0)
    return enumerate(judged[start : at + _REACH], start)
