"""The offline planner. It reads the note, and the tools' replies decide each further step."""

from collections.abc import Mapping
from typing import Any

from fluidgraph_plugins.agent import Call, Plan, Step
from fluidgraph_plugins.domains.heat.notes import Note
from fluidgraph_plugins.domains.heat.wording import Language, say
from fluidgraph_plugins.tools.runtime.toolbox import Envelope


def plan(note: Note) -> Plan:
    language, site = note.language, _site_arguments(note)
    if not note.mentions and not note.readings.problem:
        return f"{say(language, 'not_graded')}\n{say(language, 'ask_both')}"
    yield Step(say(language, "think_rules"), Call("load_domain_rules", site))

    readings = _reading_arguments(note)
    graded = yield Step(say(language, "think_grade"), Call("get_defect_criteria", readings))
    if not graded["ok"]:
        return order_outcome(graded, language)
    level, lines = graded["data"]["defect_level"], list(graded["data"]["statements"])
    if level in (None, "none"):
        return "\n".join(lines)

    thought = say(language, "think_material", label=graded["data"]["label"])
    material = yield Step(thought, Call("query_material_spec", site))
    outage = note.method == "outage" or level == "critical"
    arguments = {**site, **readings, "defect_level": level, "requires_outage": outage}
    thought = say(language, "think_risky_order" if outage else "think_order")
    order = yield Step(thought, Call("generate_dispatch_order", arguments))
    return "\n".join([*lines, *material["data"]["demands"], order_outcome(order, language)])


def order_outcome(reply: Envelope, language: Language) -> str:
    if reply["ok"]:
        return str(reply["data"]["outcome"])
    error = reply["errors"][0]
    refused = error["code"] == "approval_refused"
    return say(language, "order_refused" if refused else "order_failed", cause=error["message"])


def _site_arguments(note: Note) -> Mapping[str, Any]:
    environment = ", ".join(sorted(note.site.conditions)).replace("_", " ")
    arguments = {"voltage_level": note.site.voltage, "part_type": note.site.part, "environment": environment}
    return {name: value for name, value in arguments.items() if value}


def _reading_arguments(note: Note) -> Mapping[str, Any]:
    readings = note.readings
    values = {"ambient_c": readings.ambient, "surface_c": readings.surface}
    if None in values.values():
        values["rise_c"] = readings.rise
    return {name: float(value) for name, value in values.items() if value is not None}
