"""The numbers that a link needs because of its other keys."""

from collections.abc import Iterator
from functools import partial

from fluidgraph_core import Document, Problem
from fluidgraph_core.document import FRICTION_COEFFICIENTS, RESISTANCES, TYPES, Row, Schema
from fluidgraph_core.interpreter import examine, examine_keys
from fluidgraph_core.language import _
from fluidgraph_plugins.validators.invalid_numeric_range.ranges import missing


def missing_numbers(document: Document) -> Iterator[Problem]:
    yield from examine_keys(document, partial(_of_pipe, document.schema), "pipe")
    yield from examine_keys(document, partial(_of_valve, document.schema), *TYPES["valves"])
    yield from examine(document.elements("exchanger"), partial(_of_exchanger, document.schema))


def _of_pipe(schema: Schema, pipe: Row) -> Iterator[Problem]:
    keys = schema.keys("pipes", "pipe")
    if not (pipe.values.keys().isdisjoint(RESISTANCES) and pipe.faulty.isdisjoint(RESISTANCES)):
        if pipe.rate_per_length is not None and not pipe.states("length"):
            yield missing(
                pipe, keys["length"], _("Pipe '{name}' has no length, which a failure rate per length needs.")
            )
    elif not any(map(pipe.states, FRICTION_COEFFICIENTS)):
        message = _("Pipe '{name}' has neither a resistance nor a friction formula's coefficient.")
        advice = _("Give resistance, or length with one of hazen_williams, roughness and manning.")
        yield missing(pipe, keys["resistance"], message, advice)
    elif not pipe.states("length"):
        yield missing(pipe, keys["length"], _("Pipe '{name}' has no length, which its friction formula needs."))


def _of_valve(schema: Schema, valve: Row) -> Iterator[Problem]:
    keys = schema.keys("valves", valve.type)
    if valve.type in ("valve", "check") and not any(map(valve.states, (*RESISTANCES, "minor_loss"))):
        advice = _("Give kv, cv or resistance, or minor_loss with diameter.")
        yield missing(valve, keys["resistance"], advice=advice)
    elif "minor_loss" in valve.values and not valve.states("diameter") and not keys["diameter"].is_required(valve.type):
        yield missing(valve, keys["diameter"], _("Valve '{name}' has no diameter, which its minor_loss needs."))


def _of_exchanger(schema: Schema, exchanger: Row) -> Iterator[Problem]:
    is_load = exchanger.values.get("role") != "plant" and "role" not in exchanger.faulty
    if is_load and not exchanger.states("min_flow"):
        yield missing(exchanger, schema.keys("exchangers")["min_flow"])
    if not any(map(exchanger.states, RESISTANCES)):
        advice = _("Give design_drop, or one of kv, cv and resistance.")
        yield missing(exchanger, schema.keys("exchangers")["design_drop"], advice=advice)
