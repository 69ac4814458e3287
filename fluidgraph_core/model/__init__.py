"""A checked network, its graph and its scenarios."""

from fluidgraph_core.model.common_causes import rated_as, with_dependants
from fluidgraph_core.model.elements import (
    BASE,
    CONTROL_VALVE_TYPES,
    MIN_SPEED,
    ONE_WAY_TYPES,
    REGULATOR_TYPES,
    SOURCE_TYPES,
    Control,
    Curve,
    Demand,
    Fluid,
    Group,
    Hold,
    Options,
    Pattern,
    Service,
    Times,
)
from fluidgraph_core.model.graph import STUCK_OPEN, Graph, named_by
from fluidgraph_core.model.instant import LEVEL_TOLERANCE, Instant
from fluidgraph_core.model.keys import LARGEST, SMALLEST
from fluidgraph_core.model.present import Measurements, as_measured, merged_measurements, with_present
from fluidgraph_core.model.proposals import in_effect
from fluidgraph_core.model.rules import ATTRIBUTES, Action, Premise, Rule
from fluidgraph_core.model.services import Services
from fluidgraph_core.model.situation import actions_of, failure_named, situation_of, switchable
from fluidgraph_core.model.timeline import commanded, demands, pressure_controls
from fluidgraph_core.model.traversal import START, Neighbours, groups, neighbours_of, walk
from fluidgraph_core.model.treatment import needs_treatment

__all__ = [
    "ATTRIBUTES",
    "BASE",
    "CONTROL_VALVE_TYPES",
    "LARGEST",
    "LEVEL_TOLERANCE",
    "MIN_SPEED",
    "ONE_WAY_TYPES",
    "REGULATOR_TYPES",
    "SMALLEST",
    "SOURCE_TYPES",
    "START",
    "STUCK_OPEN",
    "Action",
    "Control",
    "Curve",
    "Demand",
    "Fluid",
    "Graph",
    "Group",
    "Hold",
    "Instant",
    "Measurements",
    "Neighbours",
    "Options",
    "Pattern",
    "Premise",
    "Rule",
    "Service",
    "Services",
    "Times",
    "actions_of",
    "as_measured",
    "commanded",
    "demands",
    "failure_named",
    "groups",
    "in_effect",
    "merged_measurements",
    "named_by",
    "needs_treatment",
    "neighbours_of",
    "pressure_controls",
    "rated_as",
    "situation_of",
    "switchable",
    "walk",
    "with_dependants",
    "with_present",
]
