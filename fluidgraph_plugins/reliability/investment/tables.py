"""The planner's own tables: candidates with their costs, and the prices of new pipes."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from attrs import evolve, frozen

from fluidgraph_core import Dimension, Engine, InputError, Key, Network, Scenario, default_engine
from fluidgraph_core.document import IDENTITY
from fluidgraph_core.language import _
from fluidgraph_core.model import BASE, situation_of
from fluidgraph_core.units import UnitError, to_si
from fluidgraph_plugins.readers.data.cells import CURRENCY_SIGNS, Ids
from fluidgraph_plugins.readers.data.frames import Table
from fluidgraph_plugins.readers.data.registers import Entry, Layout, Register, opener
from fluidgraph_plugins.segments.valves import Valve, placed
from fluidgraph_plugins.what_ifs import changes_in

_COST = Key("cost", "number", "In any one currency.", range="non_negative")
_CANDIDATES = Layout(
    {"name": ("name", "project", "candidate", "id"), "cost": ("cost", "price"), "change": ("change", "changes")},
    required=("name", "cost", "change"),
    keys=(_COST,),
)
_CURRENCY = re.compile(rf"[{CURRENCY_SIGNS}元]|\b[A-Z]{{3}}\b")
_PER = re.compile(r"(?:/|per )\s*(\d*)\s*(\D+)")
_NOT_OF_A_PRICE = (*IDENTITY, "length", "state", "proposed", "locked_closed")


@frozen
class Candidate:
    name: str
    cost: float
    valves: tuple[Valve, ...] = ()
    scenarios: tuple[str | Scenario, ...] = ()
    """What else it changes."""
    changes: tuple[str, ...] = ()
    """As written."""


@frozen
class Price:
    diameter: float
    cost: float
    """For a metre."""
    values: Mapping[str, Any]
    """The further keys of a new pipe, as a scenario would set them."""


def read_candidates(network: Network, table: Table, encoding: str | None = None) -> list[Candidate]:
    """Rows of one name are one project. Their costs add up, and all but one may be left empty."""
    register, found = Register(table, _CANDIDATES, opener(encoding)), dict[str, Candidate]()
    costless, currencies = dict[str, Entry](), set[str]()
    for entry in register:
        if not (name := " ".join(entry.text("name").split())):
            entry.report("name", _("A candidate has no name."), _("Fill it in, or remove the row."))
            continue
        if name not in found:
            found[name], costless[name] = Candidate(name, 0.0), entry
        if entry.states("cost"):
            costless.pop(name, None)
            found[name] = evolve(found[name], cost=found[name].cost + _amount(entry, currencies, per_length=False))
        try:
            found[name] = _with_change(network, found[name], " ".join(entry.text("change").split()))
        except InputError as error:
            fault = error.errors[0]
            entry.report("change", fault.message, fault.suggestion or "", fault.code)
    for name, entry in costless.items():
        message = _("The candidate '{name}' has no cost.").format(name=name)
        entry.report("cost", message, _("None is assumed. Write 0 for what is free."))
    register.close()
    return [*found.values()]


def read_prices(network: Network, table: Table, encoding: str | None = None) -> list[Price]:
    keys = _engine(network).schema.keys("pipes", "pipe")
    further = [key for key in keys.values() if key.form == "number" and key.name not in (*_NOT_OF_A_PRICE, "diameter")]
    layout = Layout({"cost": ("cost", "price")}, ("diameter", "cost"), (keys["diameter"], _COST, *further))
    register, prices, currencies = Register(table, layout, opener(encoding)), [], set[str]()
    for entry in register:
        for field in (field for field in layout.required if not entry.states(field)):
            entry.report(field, _("A price needs both a diameter and a cost."), _("Fill in both, or remove the row."))
        if entry.states("cost") and (diameter := entry.number("diameter")):
            values = {key.name: value for key in further if (value := entry.value(key.name)) is not None}
            prices.append(Price(diameter, _amount(entry, currencies, per_length=True), values))
    register.close()
    return prices


def _amount(entry: Entry, currencies: set[str], per_length: bool) -> float:
    """A cost, for a metre if `per_length`. It may name its currency, so long as no other names another."""
    if (value := entry.value("cost")) is None:
        return 0.0
    number, _space, own = str(value).partition(" ")
    currencies.update(_CURRENCY.findall(own))
    unit = _CURRENCY.sub("", own).strip() or _CURRENCY.sub("", entry.unit("cost")).strip()
    with suppress(UnitError, ValueError):
        if per_length == bool(unit) and len(currencies) < 2 and _COST.admits(float(number)):
            per = _PER.fullmatch(unit) if per_length else None
            return (
                float(number) / to_si(f"{per[1] or 1} {per[2]}" if per else unit, Dimension.LENGTH)
                if unit
                else float(number)
            )
    advice = _("Write a number of 0 or more, in one currency throughout.")
    if per_length:
        advice = _("Write a number of 0 or more, under a heading such as cost (/m) or cost (/ft).")
    entry.report("cost", _("'{text}' cannot be a {key}.").format(text=entry.text("cost"), key="cost"), advice)
    return 0.0


def _with_change(network: Network, candidate: Candidate, text: str) -> Candidate:
    verb, _space, subject = text.partition(" ")
    candidate = evolve(candidate, changes=(*candidate.changes, text))
    scenario: str | Scenario
    match verb.lower() if subject else "":
        case "valve":
            return evolve(candidate, valves=(*candidate.valves, *placed(network, [_valve(network, subject)])))
        case "open":
            scenario = Scenario(id=candidate.name, opened=(_meant(network, subject),))
        case "set":
            changes = changes_in([subject], _engine(network))
            scenario = Scenario(id=candidate.name, set={_meant(network, id): values for id, values in changes.items()})
        case "scenario" if subject != BASE:
            scenario = subject
            situation_of(network, scenario)
        case _:
            advice = _("Write valve LINK@NODE, open ID, set ID.KEY=VALUE or scenario ID.")
            raise InputError.of("invalid_table", _("'{text}' is not a change.").format(text=text), advice)
    return evolve(candidate, scenarios=(*candidate.scenarios, scenario))


def _valve(network: Network, text: str) -> Valve:
    """An id may hold an @ itself."""
    links, nodes = network.derived(_ids)
    parts = [(text[:at].strip(), text[at + 1 :].strip()) for at, sign in enumerate(text) if sign == "@"] or [(text, "")]
    link, node = next((part for part in parts if links.meant_by(part[0])), parts[-1])
    return Valve(links.meant_by(link) or link, nodes.meant_by(node) or node)


def _meant(network: Network, text: str) -> str:
    if not network.graph.matches(text):
        text = next(filter(None, (ids.meant_by(text) for ids in network.derived(_ids))), text)
    network.find(text)
    return text


def _engine(network: Network) -> Engine:
    return network.engine if isinstance(network.engine, Engine) else default_engine()


def _ids(network: Network) -> tuple[Ids, Ids]:
    return Ids(network.graph.link_index), Ids(network.graph.node_index)
