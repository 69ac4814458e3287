"""The site of the joint that is graded, in a note that may tell of several."""

import re
from collections.abc import Sequence
from itertools import pairwise

from attrs import evolve

from fluidgraph_plugins.domains.heat.notes.mentions import Mention
from fluidgraph_plugins.domains.heat.notes.readings import Readings
from fluidgraph_plugins.domains.heat.notes.site import OF_A_JOINT, Site, read_site
from fluidgraph_plugins.domains.heat.notes.vocabulary import says

_READINGS = ("surface", "rise", "unknown")


def site_of_hottest(text: str, mentions: Sequence[Mention], readings: Readings) -> Site:
    """The surroundings are the whole note's. The voltage, part and metals of another joint are left out."""
    whole = read_site(text)
    measured = sorted((m for m in mentions if m.sure and m.role in _READINGS), key=lambda m: m.end)
    hottest = next((m for m in measured if m.value == readings.surface), None)
    hottest = hottest or next((m for m in measured if m.role == "rise" and m.value == readings.rise), None)
    starts = _starts(text, measured)
    if not (hottest and starts):
        return whole
    start = max((at for at in starts if at < hottest.end), default=0)
    end = min((at for at in starts if at >= hottest.end), default=len(text))
    # What stands before the first joint's clause is said of them all, and a voltage holds until the next.
    opening = text[: measured[0].end]
    breaks = ",;:\n" if _names_a_joint(opening.rpartition(",")[2]) else ";:\n"
    shared, own = read_site(opening[: max(map(opening.rfind, breaks)) + 1]), read_site(text[start:end])
    earlier = (read_site(text[begin:stop]) for begin, stop in reversed(list(pairwise([0, *starts]))) if stop <= start)
    powered = next((site for site in (own, *earlier) if site.joint_kv), whole)
    conditions = (whole.conditions - OF_A_JOINT) | own.conditions | shared.conditions
    return evolve(powered | shared, part=own.part or shared.part, conditions=conditions, has_other_joints=True)


def _starts(text: str, measured: Sequence[Mention]) -> list[int]:
    """Where the note turns to another joint: one with a voltage, a number or a kind of part of its own."""
    starts: list[int] = []
    for last, mention in pairwise(measured):
        between = text[last.end : mention.end]
        cut = re.search(r"[;\n]|\. ", between) or re.search(",", between)
        start = last.end + (cut.end() if cut else 0)
        words = text[start : mention.end] + re.split(r"[,;\n]|\. ", text[mention.end : mention.end + 60])[0]
        part, earlier = read_site(words).part, read_site(text[starts[-1] if starts else 0 : start][-200:]).part
        if _names_a_joint(words) or (earlier and part not in (None, "joint", earlier)):
            starts.append(start)
    return starts


def _names_a_joint(words: str) -> bool:
    return says("numbered", words) or bool(read_site(words).joint_kv)
