"""A table of the actions that are allowed, each with its own delay and, for a setting or a speed, its range."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from attrs import frozen

from fluidgraph_core import Dimension, Key, Link, Network
from fluidgraph_core.language import _
from fluidgraph_core.units import UnitError, to_si
from fluidgraph_plugins.outages.actions import VERBS
from fluidgraph_plugins.readers.data.cells import Ids, word_of
from fluidgraph_plugins.readers.data.frames import Table
from fluidgraph_plugins.readers.data.registers import LINK_HEADINGS, Entry, Layout, Register, opener
from fluidgraph_plugins.reliability.response.candidates import Candidate, Verb

STEPS = 10
"""A range is tried at both its ends, and at this many even steps."""
ALLOWED = Layout(
    {"link": (*LINK_HEADINGS, "element", "id", "pump", "valve", "source", "node"), "action": ("action",)},
    required=("link", "action"),
    keys=(
        Key("delay", "number", "From the start.", dimension=Dimension.TIME, range="non_negative"),
        Key("low", "number", "The least setting or speed."),
        Key("high", "number", "The greatest."),
    ),
)
_MEASURED = {"prv": Dimension.PRESSURE, "psv": Dimension.PRESSURE, "pbv": Dimension.PRESSURE, "fcv": Dimension.FLOW}


@frozen
class Allowed:
    element: int
    verb: Verb
    delay: int | None = None
    low: float = 0.0
    high: float = 0.0

    def candidates(self, delay: int) -> list[Candidate]:
        values = dict.fromkeys(float(f"{value:.6g}") for value in np.linspace(self.low, self.high, STEPS + 1))
        inside = dict.fromkeys(min(max(value, self.low), self.high) for value in values)
        return [Candidate(self.verb, self.element, delay if self.delay is None else self.delay, v) for v in inside]


def read_allowed(network: Network, table: Table, encoding: str | None) -> list[Allowed]:
    register = Register(table, ALLOWED, opener(encoding))
    rows = list(_rows(network, register))
    register.close()
    return rows


def _rows(network: Network, register: Register) -> Iterator[Allowed]:
    graph, links = network.graph, len(network.links)
    sources = {network.nodes[node].id: links + node for node in network.instant.sources.tolist()}
    numbers = sources | graph.link_index | {graph.references[n]: n for n in (*range(links), *sources.values())}
    ids, verbs = Ids(numbers), dict[str, Any](VERBS, setting="set", speed="set")
    for entry in register:
        id, verb = ids.meant_by(entry.text("link")), verbs.get(word_of(entry.text("action")))
        delay = None if (seconds := entry.number("delay")) is None else round(seconds)
        if id is None:
            message = _("The network has no link or source '{id}'.").format(id=entry.text("link"))
            entry.report("link", message, ids.advice_on(entry.text("link")), "unknown_target")
        elif verb not in ("open", "close", "set"):
            message = _("'{text}' is not an action of a plan.").format(text=entry.text("action"))
            entry.report("action", message, _("Write open, close or set."))
        elif verb != "set" and (entry.states("low") or entry.states("high")):
            message = _("A range has no effect on opening or closing.")
            entry.report("action", message, _("Give it a row of its own, whose action is set."))
        elif verb != "set":
            yield Allowed(numbers[id], verb, delay)
        elif bounds := _range(network, entry, numbers[id]):
            yield Allowed(numbers[id], verb, delay, *bounds)


def _range(network: Network, entry: Entry, number: int) -> tuple[float, float] | None:
    element = network.elements[number]
    is_pump = isinstance(element, Link) and element.type == "inline_pump" and not element.holds
    if not (is_pump or (isinstance(element, Link) and element.setting is not None)):
        message = _("'{id}' has no setting or speed that can be set.").format(id=element.id)
        entry.report("link", message, _("Write open or close."))
        return None
    dimension, stated = _MEASURED.get(element.type), [entry.value("low"), entry.value("high")]
    try:
        low, high = (to_si(each, dimension, network.fluid.density) if dimension else float(each) for each in stated)
    except (UnitError, TypeError, ValueError, AttributeError):
        example = {Dimension.PRESSURE: "40 m", Dimension.FLOW: "10 L/s", None: "0.8"}[dimension]
        message = _("To be set, '{id}' needs a low and a high value.").format(id=element.id)
        entry.report("low", message, _("Write each as in '{example}'.").format(example=example))
        return None
    if not (0 <= low <= high < np.inf and (low > 0 or not is_pump)):
        message = _("The range of '{id}' is empty, or reaches down too far.").format(id=element.id)
        entry.report("low", message, _("Make low at most high. A speed is above 0, and a setting 0 or more."))
        return None
    return low, high
