"""The grade matrix, the materials and the rule sets: data that a utility can replace."""

import os
from decimal import Decimal
from pathlib import Path
from typing import Literal, get_args

import tomli
from attrs import frozen
from cattrs import BaseValidationError, Converter, transform_error

from fluidgraph_core import InputError
from fluidgraph_core.language import _
from fluidgraph_plugins.domains.heat.notes.site import Condition, Site
from fluidgraph_plugins.domains.heat.notes.vocabulary import Part
from fluidgraph_plugins.domains.heat.wording import DATA, Text

Level = Literal["none", "general", "serious", "critical"]
LEVELS: tuple[Level, ...] = get_args(Level)
"""From the least to the most severe."""
VARIABLE = "FLUIDGRAPH_HEAT_TABLES"


@frozen
class Grade:
    label: Text
    response: Text
    min_rise_c: Decimal | None = None
    min_surface_c: Decimal | None = None
    isolated_response: Text | None = None


@frozen
class UltraHighVoltage:
    ac_kv: Decimal
    dc_kv: Decimal


@frozen
class Material:
    code: str
    demand: Text
    when: frozenset[Condition] = frozenset()
    plated_demand: Text | None = None

    def demand_at(self, site: Site) -> Text:
        """A disconnector's contacts are taken to be plated."""
        is_plated = site.part == "disconnector" or "plated" in site.conditions
        return self.plated_demand if self.plated_demand and is_plated else self.demand


@frozen
class Rules:
    name: str
    trigger: str
    text: Text
    when: frozenset[Literal[Condition, Part]]


@frozen
class Tables:
    grades: dict[Level, Grade]
    uhv: UltraHighVoltage
    materials: tuple[Material, ...]
    rule_sets: tuple[Rules, ...] = ()

    def check(self) -> "Tables":
        """Refuse tables that parse but could not grade every note."""
        if set(self.grades) != set(LEVELS):
            raise ValueError(_("The grades must be none, general, serious and critical."))
        limits = [self.grades[level].min_rise_c for level in LEVELS[1:]]
        if limits != sorted({limit for limit in limits if limit is not None}):
            raise ValueError(_("Each defect grade needs a min_rise_c above that of the grade before."))
        if all(material.when for material in self.materials):
            raise ValueError(_("One material must have no conditions, for ordinary sites."))
        return self

    def conditions(self, site: Site) -> frozenset[Condition]:
        is_uhv = (site.ac_kv or 0) >= self.uhv.ac_kv or (site.dc_kv or 0) >= self.uhv.dc_kv
        return site.conditions | {"uhv"} if is_uhv else site.conditions

    def materials_for(self, site: Site) -> list[Material]:
        special = [material for material in self.materials if material.when & self.conditions(site)]
        return special or [material for material in self.materials if not material.when]

    def rules_for(self, site: Site) -> list[Rules]:
        return [rules for rules in self.rule_sets if rules.when & {*self.conditions(site), site.part}]


def load_tables() -> Tables:
    """The tables that the environment names, or else the built-in ones."""
    path = Path(os.environ.get(VARIABLE) or DATA / "tables.toml")
    converter = Converter(forbid_extra_keys=True)
    converter.register_structure_hook(Decimal, _finite)
    try:
        return converter.structure(tomli.loads(path.read_text("utf-8-sig")), Tables).check()
    except BaseValidationError as error:
        cause = "; ".join(transform_error(error))
    except (OSError, ValueError) as error:
        cause = str(error)
    message = _("The heat tables in '{path}' cannot be used: {cause}").format(path=path, cause=cause)
    suggestion = _("Start from a copy of '{path}'.").format(path=DATA / "tables.toml")
    raise InputError.of("invalid_heat_tables", message, suggestion)


def _finite(value: object, _type: type) -> Decimal:
    if type(value) not in (int, float) or not (number := Decimal(str(value))).is_finite():
        raise ValueError(value)
    return number
