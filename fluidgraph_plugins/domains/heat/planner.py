"""The offline planner. It reads the note, and the tools' replies decide each further step."""

from collections.abc import Generator

from fluidgraph_plugins.agent import Call, Step
from fluidgraph_plugins.domains.heat.notes import Note
from fluidgraph_plugins.domains.heat.wording import say
from fluidgraph_plugins.tools.runtime.toolbox import Envelope


def steps(note: Note) -> Generator[Step, Envelope, None]:
    language, known = note.language, note.readings
    environment = ", ".join(sorted(note.site.conditions)).replace("_", " ")
    described = {"voltage_level": note.site.voltage, "part_type": note.site.part, "environment": environment}
    site = {name: value for name, value in described.items() if value}
    yield Step(say(language, "think_rules"), Call("load_domain_rules", site))

    values = {"ambient_c": known.ambient, "surface_c": known.surface}
    values |= {"rise_c": known.rise} if None in values.values() else {}
    readings = {name: float(value) for name, value in values.items() if value is not None}
    graded = yield Step(say(language, "think_grade"), Call("get_defect_criteria", readings))
    if not graded["ok"] or (level := graded["data"]["defect_level"]) in (None, "none"):
        return

    yield Step(say(language, "think_material", label=graded["data"]["label"]), Call("query_material_spec", site))
    outage = note.method == "outage" or level == "critical"
    arguments = {**site, **readings, "defect_level": level, "requires_outage": outage}
    yield Step(say(language, "think_order"), Call("generate_dispatch_order", arguments))
