"""Checks that each quantity in an answer comes from a tool's reply or the user's words."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import evolve

from fluidgraph_core import Dimension
from fluidgraph_plugins.agent.domain import Exchange, Request
from fluidgraph_plugins.agent.quantities import NUMBER, Figure, Unit, figures, known_units, plain, unit_named

_LARGEST_COUNT = 99
"""A whole number up to this, without a unit, is taken for a count or a list's numbering."""
_ASSIGNMENT = re.compile(rf"\b(\w{{1,40}}) *= *({NUMBER})")
_HEADING_UNIT = re.compile(r"(?:[(\[,]| in )\s*([^()\[\],]+?)[)\]* ]*$")


def ungrounded(answer: str, request: Request, units: Mapping[str, str]) -> list[str]:
    """The quantities, as written, that nothing in the conversation supports."""
    said = [figure for each in request.conversation for figure in _in_text(each.text, units)]
    replied = {
        figure for each in request.conversation for exchange in each.exchanges for figure in _in_reply(exchange, units)
    }
    facts = [*said, *replied]
    claims = dict.fromkeys(figures(_with_column_units(answer)))
    return [claim.text for claim in claims if not _is_count(claim) and not _supported(claim, said, facts)]


def _is_count(claim: Figure) -> bool:
    return claim.unit is None and claim.text.lstrip("-").isdigit() and abs(claim.value) <= _LARGEST_COUNT


def _supported(claim: Figure, said: list[Figure], facts: list[Figure]) -> bool:
    if claim.unit is None:
        wanted, bare = known_units(), [fact.value for fact in facts]
    elif claim.unit.measures is Dimension.NONE:
        wanted, bare = {claim.unit}, [fact.value * 100 for fact in facts if fact.unit is None and fact.value < 1]
    else:
        wanted, bare = {claim.unit}, [fact.value for fact in said if fact.unit is None]
    converted = (value for fact in facts for unit in wanted for value in fact.into(unit))
    # Signs are left out, since a change of -16 is also a fall of 16.
    size, slack = abs(claim.value), claim.slack + 1e-9 * abs(claim.value)
    return any(abs(abs(value) - size) <= slack for values in (bare, converted) for value in values)


def _with_column_units(text: str) -> str:
    """Give each number in a Markdown table the unit of its column's heading."""
    lines: list[str] = []
    column_units: list[str] = []
    for line in plain(text).split("\n"):
        cells = line.split("|")
        if len(cells) == 1:
            column_units = []
        elif not column_units:
            column_units = [m[1] if (m := _HEADING_UNIT.search(cell)) and unit_named(m[1]) else "" for cell in cells]
        elif len(cells) == len(column_units):
            cells = [
                f"{cell.rstrip()} {unit}" if re.fullmatch(rf"[ *+]*{NUMBER}[ *]*", cell) else cell
                for cell, unit in zip(cells, column_units, strict=True)
            ]
        lines.append("|".join(cells))
    return "\n".join(lines)


def _in_reply(exchange: Exchange, units: Mapping[str, str]) -> Iterator[Figure]:
    # A tool that quotes the model's own words back does not vouch for them.
    sent = json.dumps(exchange.call.arguments, ensure_ascii=False)
    echoes = {(figure.value, figure.unit) for figure in figures(sent) if figure.unit}
    found = _in_data(exchange.reply, None, units)
    return (figure for figure in found if not figure.text or (figure.value, figure.unit) not in echoes)


def _in_data(value: Any, unit: Unit | None, units: Mapping[str, str]) -> Iterator[Figure]:
    if isinstance(value, str):
        yield from (evolve(figure, unit=figure.unit or unit) for figure in _in_text(value, units))
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield Figure(value, unit)
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from _in_data(item, _unit_of(key, units, unit), units)
    elif isinstance(value, list):
        for item in value:
            yield from _in_data(item, unit, units)


def _in_text(text: str, units: Mapping[str, str]) -> Iterator[Figure]:
    yield from figures(_with_column_units(text) if "|" in text else text)
    for key, number in _ASSIGNMENT.findall(text):
        yield Figure(float(number.replace(",", "")), _unit_of(key, units))


def _unit_of(key: str, units: Mapping[str, str], inherited: Unit | None = None) -> Unit | None:
    words = key.split("_")
    for word in (key, *reversed(words)):
        if word in units:
            return unit_named(units[word])
    ending = (unit_named(words[-1]) or unit_named(words[-1].upper())) if len(words) > 1 else None
    return ending or inherited
