"""Checks that each quantity in an answer comes from the user's words, or from a tool's reply on the same subject."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from attrs import evolve

from fluidgraph_core import Dimension
from fluidgraph_plugins.agent.claims import Claim, claims, with_column_units
from fluidgraph_plugins.agent.domain import Exchange, Request, Topic
from fluidgraph_plugins.agent.quantities import NUMBER, UNITS, Figure, Unit, figures, unit_named

_SIDES = ("before", "after")
_ASSIGNMENT = re.compile(rf"\b(\w{{1,40}}) *= *({NUMBER})")
Fact = tuple[Figure, frozenset[str] | None]
"""A figure of a reply, with the ids that it stands under; None if the reply does not say."""


def ungrounded(answer: str, request: Request, units: Mapping[str, str], topics: Sequence[Topic] = ()) -> list[str]:
    """The quantities, as written, that nothing in the conversation supports for what they are said of."""
    said = [figure for each in request.conversation for figure in _in_text(each.text, units)]
    exchanges = [exchange for each in request.conversation for exchange in each.exchanges]
    unsupported = []
    for topic in topics or [Topic(())]:
        facts = {fact for exchange in exchanges for fact in _in_reply(exchange, units, topic)}
        for claim in dict.fromkeys(claims(answer, {id for _, ids in facts for id in ids or ()}, topic)):
            fitting = (figure for figure, ids in facts if ids is None or not claim.subjects or ids & claim.subjects)
            if not _supported(claim, said, [*said, *fitting]):
                unsupported.append(claim.figure.text)
    return list(dict.fromkeys(unsupported))


def _supported(claim: Claim, said: list[Figure], facts: list[Figure]) -> bool:
    figure = claim.figure
    if claim.measures:  # the number may yet be a count or an id, but a zero among those proves nothing
        wanted = {unit for unit in UNITS.values() if unit.measures == claim.measures}
        bare = [fact.value for fact in facts if fact.unit is None and fact.value == figure.value != 0]
    elif figure.unit is None:
        wanted, bare = set(UNITS.values()), [fact.value for fact in facts]
    elif figure.unit.measures is Dimension.NONE:
        wanted, bare = {figure.unit}, [fact.value * 100 for fact in facts if fact.unit is None and fact.value < 1]
    else:
        wanted, bare = {figure.unit}, [fact.value for fact in said if fact.unit is None]
    converted = (value for fact in facts for unit in wanted for value in fact.into(unit))
    # Signs are left out, since a change of -16 is also a fall of 16.
    size, slack = abs(figure.value), figure.slack + 1e-9 * abs(figure.value)
    return any(abs(abs(value) - size) <= slack for values in (bare, converted) for value in values)


def _in_reply(exchange: Exchange, units: Mapping[str, str], topic: Topic) -> Iterator[Fact]:
    def walk(value: Any, unit: Unit | None, ids: frozenset[str] | None, sides: Mapping[str, Any]) -> Iterator[Fact]:
        if isinstance(value, str):
            # A tool that quotes the model's own words back does not vouch for them.
            found = (each for each in _in_text(value, units) if not each.text or (each.value, each.unit) not in echoes)
            yield from ((evolve(each, unit=each.unit or unit), ids) for each in found)
        elif isinstance(value, int | float) and not isinstance(value, bool):
            yield Figure(value, unit), ids
        elif isinstance(value, Mapping):
            ids = _ids_in(value, topic, ids)
            # In a comparison, the ids under "before" hold for every "before" beneath it.
            sides = {**sides, **{key: value[key] for key in _SIDES if isinstance(value.get(key), Mapping)}}
            for key, item in value.items():
                yield from walk(item, _unit_of(key, units, unit), _ids_in(sides.get(key, {}), topic, ids), sides)
        elif isinstance(value, list):
            for item in value:
                yield from walk(item, unit, ids, sides)

    sent = json.dumps(exchange.call.arguments, ensure_ascii=False)
    echoes = {(figure.value, figure.unit) for figure in figures(sent) if figure.unit}
    return walk(exchange.reply, None, None, {})


def _ids_in(row: Mapping[str, Any], topic: Topic, inherited: frozenset[str] | None) -> frozenset[str] | None:
    """An id such as `summer+open:V3` also answers to `summer`."""
    stated = next((row[key] for key in topic.keys if isinstance(row.get(key), str | list)), None)
    if stated is None:
        return inherited
    return frozenset([stated, stated.partition("+")[0] or stated] if isinstance(stated, str) else map(str, stated))


def _in_text(text: str, units: Mapping[str, str]) -> Iterator[Figure]:
    yield from figures(with_column_units(text) if "|" in text else text)
    for key, number in _ASSIGNMENT.findall(text):
        yield Figure(float(number.replace(",", "")), _unit_of(key, units))


def _unit_of(key: str, units: Mapping[str, str], inherited: Unit | None = None) -> Unit | None:
    words = key.split("_")
    for word in (key, *reversed(words)):
        if word in units:
            return unit_named(units[word])
    ending = (unit_named(words[-1]) or unit_named(words[-1].upper())) if len(words) > 1 else None
    return ending or inherited
