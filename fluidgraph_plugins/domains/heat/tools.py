"""The four tools, and the risk policy for orders."""

from decimal import Decimal
from typing import Any

from attrs import frozen

from fluidgraph_core import Diagnostic, InputError
from fluidgraph_core.phrases import sentences
from fluidgraph_core.tools import Hazard, Reply, argument, tool
from fluidgraph_plugins.domains.heat.grading import Verdict
from fluidgraph_plugins.domains.heat.notes.site import Site
from fluidgraph_plugins.domains.heat.orders import Order, material_lines, place_of, write_new
from fluidgraph_plugins.domains.heat.tables import LEVELS, Level
from fluidgraph_plugins.domains.heat.tool_context import ToolContext
from fluidgraph_plugins.domains.heat.wording import say

_RANGE = {"minimum": -(10**10), "maximum": 10**10}
"""Wide, since an impossible reading earns a question, not a failed call."""


@frozen(slots=False)
class SiteInput:
    voltage_level: str | None = argument("With its unit, such as '110 kV' or '±800 kV DC'.", None)
    part_type: str | None = argument("Such as 'disconnector', 'clamp', 'busbar' or 'bushing'.", None)
    environment: str | None = argument(
        "Those that hold of: coastal, salt fog, copper-aluminium, UHV, heavy load, wide temperature range.", None
    )

    def site(self, context: ToolContext) -> Site:
        return context.site(self.voltage_level, self.part_type, self.environment)


@frozen(slots=False)
class ReadingsInput:
    ambient_c: float | None = argument("The ambient temperature in °C, if the note gives it.", None, **_RANGE)
    surface_c: float | None = argument("The hottest surface temperature in °C, if the note gives it.", None, **_RANGE)
    rise_c: float | None = argument("The rise above ambient in °C, only if the note states it.", None, **_RANGE)

    def verdict(self, context: ToolContext) -> Verdict:
        return context.verdict(_decimal(self.ambient_c), _decimal(self.surface_c), _decimal(self.rise_c))


@frozen(slots=False)
class OrderInput(SiteInput, ReadingsInput):
    defect_level: Level | None = argument("The grade from get_defect_criteria. It is checked again.", None)
    requires_outage: bool = argument("Whether the work needs the equipment switched out.", False)
    equipment: str = argument("The station or line and the joint, in the note's words.", "")


@tool(SiteInput)
def load_domain_rules(context: ToolContext, given: SiteInput) -> Reply:
    """Load the rule sets that apply to a voltage level, a kind of part and an environment."""
    found = context.tables.rules_for(given.site(context))
    return Reply({"rule_sets": [{"name": rules.name, "text": rules.text[context.note.language]} for rules in found]})


@tool(ReadingsInput)
def get_defect_criteria(context: ToolContext, given: ReadingsInput) -> Reply:
    """Grade a joint's readings and return the grade matrix. A null `defect_level` comes with a `question` to ask."""
    criteria = [
        {
            "defect_level": level,
            "min_rise_c": _float(grade.min_rise_c),
            "or_min_surface_c": _float(grade.min_surface_c),
            "response": grade.response[context.note.language],
        }
        for level, grade in context.tables.grades.items()
    ]
    verdict = given.verdict(context)
    return Reply(verdict_data(verdict, context) | {"criteria": criteria}, _corrections(given, verdict, context))


@tool(SiteInput)
def query_material_spec(context: ToolContext, given: SiteInput) -> Reply:
    """Choose the repair material for a site. Where there are two, both demands apply."""
    return Reply(material_data(given.site(context), context))


def _hazard(context: ToolContext, given: OrderInput) -> Hazard | None:
    order = _order(context, given)
    path, exists = place_of(order, context.orders)
    risks = order.risks if order.verdict.confirmed else [*order.risks, "unconfirmed"]
    reason = sentences(say(order.language, risk) for risk in risks)
    return Hazard(reason, path, "", order.markdown(context.tables)) if reason and not exists else None


@tool(OrderInput, risk="write", hazard=_hazard)
def generate_dispatch_order(context: ToolContext, given: OrderInput) -> Reply:
    """Write the work order for a defect to orders/. A critical defect or an outage waits for a person's approval."""
    order = _order(context, given)
    try:
        path, exists = place_of(order, context.orders)
        written = not exists and write_new(path, order.markdown(context.tables))
    except OSError as error:
        message = say(order.language, "unwritable", folder=context.orders, cause=error.strerror)
        raise InputError.of("unwritable_order", message) from None
    data = verdict_data(order.verdict, context) | material_data(order.site, context)
    data |= {"order_id": order.id, "requires_outage": order.method == "outage", "method": order.method}
    data["path" if written else "existing_path"] = str(path)
    data["outcome"] = say(order.language, "order_issued" if written else "order_exists", id=order.id, path=path)
    warnings = _corrections(given, order.verdict, context)
    if given.defect_level not in (None, order.verdict.level):
        warnings.append(Diagnostic("regraded", "warning", say(order.language, "regraded", label=data["label"])))
    return Reply(data, warnings)


TOOLS = (load_domain_rules, get_defect_criteria, query_material_spec, generate_dispatch_order)


def material_data(site: Site, context: ToolContext) -> dict[str, Any]:
    return {
        "materials": [material.code for material in context.tables.materials_for(site)],
        "conditions": sorted(context.tables.conditions(site)),
        "demands": material_lines(site, context.tables, context.note.language),
    }


def _order(context: ToolContext, given: OrderInput) -> Order:
    verdict, note = given.verdict(context), context.note
    if verdict.question:
        raise InputError.of("unclear_readings", say(note.language, "not_graded"), verdict.question)
    if verdict.level == LEVELS[0]:
        raise InputError.of("no_defect", say(note.language, "no_defect"))
    method = "outage" if given.requires_outage else note.method
    return Order(context.day, verdict, given.site(context), method, note.text, given.equipment, note.language)


def verdict_data(verdict: Verdict, context: ToolContext) -> dict[str, Any]:
    readings = verdict.readings
    return {
        "defect_level": verdict.level,
        "label": verdict.level and context.tables.grades[verdict.level].label[context.note.language],
        "question": verdict.question,
        "ambient_c": _float(readings.ambient),
        "surface_c": _float(readings.surface),
        "rise_c": _float(readings.rise) if verdict.level else None,
        "statements": list(verdict.statements),
    }


def _corrections(given: ReadingsInput, verdict: Verdict, context: ToolContext) -> list[Diagnostic]:
    used = verdict.readings
    pairs = ((given.ambient_c, used.ambient), (given.surface_c, used.surface), (given.rise_c, used.rise))
    if context.note.text and any(value is not None and value != _float(true) for value, true in pairs):
        return [Diagnostic("note_governs", "warning", say(context.note.language, "note_governs"))]
    return []


def _decimal(value: float | None) -> Decimal | None:
    """Rounded, so that a caller's 74.1 - 34.1 = 39.99999999999999 is 40."""
    return None if value is None else round(Decimal(str(value)), 9)


def _float(value: Decimal | None) -> float | None:
    return None if value is None else float(value)
