"""Checks that each quantity in an answer comes from a tool's reply or the user's words."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from attrs import evolve

from fluidgraph_core import Dimension
from fluidgraph_plugins.agent.claims import Claim, claims, with_column_units
from fluidgraph_plugins.agent.domain import Exchange, Request
from fluidgraph_plugins.agent.quantities import NUMBER, Figure, Unit, figures, known_units, unit_named

_ASSIGNMENT = re.compile(rf"\b(\w{{1,40}}) *= *({NUMBER})")


def ungrounded(answer: str, request: Request, units: Mapping[str, str], subject_keys: Sequence[str] = ()) -> list[str]:
    """The quantities, as written, that nothing in the conversation supports for what they are said of."""
    said = [figure for each in request.conversation for figure in _in_text(each.text, units)]
    exchanges = [exchange for each in request.conversation for exchange in each.exchanges]
    replied = {figure for exchange in exchanges for figure in _in_reply(exchange, units, subject_keys)}
    subjects = {id for exchange in exchanges for key in subject_keys[:1] for id in _ids_under(key, exchange.reply)}
    unsupported = []
    for claim in dict.fromkeys(claims(answer, subjects)):
        rivals = subjects - claim.subjects if claim.subjects else ()
        if not _supported(claim, said, [*said, *(fact for fact in replied if fact.subject not in rivals)]):
            unsupported.append(claim.figure.text)
    return list(dict.fromkeys(unsupported))


def _supported(claim: Claim, said: list[Figure], facts: list[Figure]) -> bool:
    figure = claim.figure
    if claim.measures:  # the number may yet be a count or an id, but a zero among those proves nothing
        wanted = {unit for unit in known_units() if unit.measures == claim.measures}
        bare = [fact.value for fact in facts if fact.unit is None and fact.value == figure.value != 0]
    elif figure.unit is None:
        wanted, bare = known_units(), [fact.value for fact in facts]
    elif figure.unit.measures is Dimension.NONE:
        wanted, bare = {figure.unit}, [fact.value * 100 for fact in facts if fact.unit is None and fact.value < 1]
    else:
        wanted, bare = {figure.unit}, [fact.value for fact in said if fact.unit is None]
    converted = (value for fact in facts for unit in wanted for value in fact.into(unit))
    # Signs are left out, since a change of -16 is also a fall of 16.
    size, slack = abs(figure.value), figure.slack + 1e-9 * abs(figure.value)
    return any(abs(abs(value) - size) <= slack for values in (bare, converted) for value in values)


def _ids_under(key: str, value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        if isinstance(value.get(key), str):
            yield value[key]
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _ids_under(key, item)


def _in_reply(exchange: Exchange, units: Mapping[str, str], subject_keys: Sequence[str]) -> Iterator[Figure]:
    # A tool that quotes the model's own words back does not vouch for them.
    sent = json.dumps(exchange.call.arguments, ensure_ascii=False)
    echoes = {(figure.value, figure.unit) for figure in figures(sent) if figure.unit}
    found = _in_data(exchange.reply, None, units, subject_keys)
    return (figure for figure in found if not figure.text or (figure.value, figure.unit) not in echoes)


def _in_data(value: Any, unit: Unit | None, units: Mapping[str, str], subject_keys: Sequence[str]) -> Iterator[Figure]:
    if isinstance(value, str):
        yield from (evolve(figure, unit=figure.unit or unit) for figure in _in_text(value, units))
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield Figure(value, unit)
    elif isinstance(value, Mapping):
        subject = next((value[key] for key in subject_keys if isinstance(value.get(key), str)), None)
        for key, item in value.items():
            found = _in_data(item, _unit_of(key, units, unit), units, subject_keys)
            yield from (evolve(each, subject=each.subject or subject) for each in found) if subject else found
    elif isinstance(value, list):
        for item in value:
            yield from _in_data(item, unit, units, subject_keys)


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
