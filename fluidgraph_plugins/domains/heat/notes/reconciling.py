"""From every temperature that a note mentions to the readings of its hottest joint."""

from decimal import Decimal

from attrs import evolve

from fluidgraph_plugins.domains.heat.notes.doubts import find_doubts
from fluidgraph_plugins.domains.heat.notes.mentions import Mention
from fluidgraph_plugins.domains.heat.notes.readings import ROUNDING, Readings, combine
from fluidgraph_plugins.domains.heat.notes.roles import Role

_VAGUE = ("gap", "change", "between", "unknown", "stray")


def reconcile(mentions: list[Mention]) -> Readings:
    joints = [_reconcile(group) for group in _by_ambient(mentions)]
    *others, worst = sorted(joints, key=lambda joint: (joint.problem is not None, joint.rise or 0))
    # The largest rise need not be on the hottest surface, which has a rule of its own.
    return evolve(worst, doubts=tuple(doubt for joint in joints for doubt in joint.doubts), others=tuple(others))


def amend(earlier: list[Mention], reply: list[Mention]) -> list[Mention]:
    """A note's mentions once a question about it is answered: the reply replaces what it speaks of."""
    roles = {mention.role for mention in earlier if mention.sure}
    if len(reply) == 1 and reply[0].role == "unknown":  # only a number, which is the one that was missing
        reply = [evolve(reply[0], role="ambient" if "surface" in roles and "ambient" not in roles else "surface")]
    replaced = {(mention.role, mention.phase) for mention in reply}
    if {("ambient", None), ("surface", None)} <= replaced:
        replaced.add(("rise", None))
    settles_doubts = any(mention.role in ("surface", "rise") for mention in reply)
    kept = [
        mention
        for mention in earlier
        if (mention.role, mention.phase) not in replaced
        and not (settles_doubts and (not mention.sure or mention.open_ended or mention.role in _VAGUE))
    ]
    return [evolve(mention, sentence=0) for mention in (*kept, *reply)]


def _by_ambient(mentions: list[Mention]) -> list[list[Mention]]:
    """One group, unless every sentence with a reading gives its own ambient and surface."""
    sentences: dict[int, list[Mention]] = {}
    for mention in mentions:
        sentences.setdefault(mention.sentence, []).append(mention)
    whole = all({"ambient", "surface"} <= {m.role for m in group if m.sure} for group in sentences.values())
    return list(sentences.values()) if sentences and whole else [mentions]


def _reconcile(mentions: list[Mention]) -> Readings:
    ambients, surfaces, rises = _best(mentions, "ambient"), _best(mentions, "surface"), _best(mentions, "rise")
    unread = [mention for mention in mentions if mention.role == "unread"]
    if surfaces:  # a note opens with its finding, in whatever words
        surfaces += [m for m in mentions[:1] if m.role == "unknown" and m.sure and m.value > surfaces[0].value]
    elif not unread:
        surfaces = _best(mentions, "unknown") if ambients or not rises else []
    if ambients and not surfaces and not rises and not any(m.phase for m in mentions):
        rises = _best(mentions, "gap")  # only the ambient is there to differ from
    if any(m.sure for m in surfaces):
        rises = [m for m in rises if m.sure]
    ambient = min((m.value for m in ambients), default=None)
    readings = _hottest(ambient, surfaces, rises)
    if ambient is not None and (warmest := max(m.value for m in ambients)) - ambient > ROUNDING:
        least = _hottest(warmest, surfaces, [] if surfaces else rises)
        readings = evolve(least, ambient=None, problem="two_ambients", quoted=(ambient, warmest))
    elif clash := _clash(surfaces):
        readings = evolve(combine(ambient, clash[0], None), problem="two_surfaces", quoted=clash)
    elif not readings.problem and {m.phase for m in unread} - {None, *(m.phase for m in (*surfaces, *rises))}:
        readings = evolve(readings, problem="unread")
    return evolve(readings, doubts=tuple(find_doubts(mentions, {*ambients, *surfaces, *rises}, ambient, readings)))


def _best(mentions: list[Mention], role: Role) -> list[Mention]:
    """The sure mentions in a role or, with none, the others."""
    found = [mention for mention in mentions if mention.role == role]
    return [mention for mention in found if mention.sure] or found


def _hottest(ambient: Decimal | None, surfaces: list[Mention], rises: list[Mention]) -> Readings:
    surface, rise = max((m.value for m in surfaces), default=None), max(rises, key=lambda m: m.value, default=None)
    if rise and ambient is not None and surface is not None:
        if rise.phase and all(m.phase not in (None, rise.phase) for m in surfaces):  # one phase is given by its rise
            return combine(ambient, max(surface, ambient + rise.value), None)
        if rise.open_ended or any(abs(m.value - ambient - rise.value) <= ROUNDING for m in surfaces):
            return combine(ambient, surface, max(rise.value, surface - ambient))
    return combine(ambient, surface, rise.value if rise else None)


def _clash(surfaces: list[Mention]) -> tuple[Decimal, Decimal] | None:
    """Two values for the hottest surface under one label, with no other place named between them."""
    hottest = max(surfaces, key=lambda mention: mention.value, default=None)
    if hottest is None or hottest.subject is None:
        return None
    least = min(m.value for m in surfaces if m.subject == hottest.subject)
    return (least, hottest.value) if hottest.value - least > ROUNDING else None
