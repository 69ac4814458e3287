"""What a plan must provide for. A what-if takes what it leaves alone from its base."""

from collections.abc import Mapping
from functools import cached_property

from attrs import frozen

from fluidgraph_core import Link, Network
from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_plugins.solvers.looped.equipment import ALL_BUT_SHUT, Equipment
from fluidgraph_plugins.solvers.looped.friction import Law, law_of, laws_of
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.outflows import openings_of
from fluidgraph_plugins.solvers.looped.tables import copied


@frozen(slots=False, eq=False)
class Scope:
    """That of one instant, or the union over time."""

    equipment: Equipment
    loads: Ints
    min_pressure: Floats
    min_flow: Floats
    """These two are by load; NaN where none is stated."""
    mean_flow: Floats
    """By load: what it requires, over time on average."""
    needed: Ints
    """The nodes that take in water, and those that rules watch."""
    base_laws: r.Records
    openings: r.Records
    levels_simulated: bool
    """Whether the tanks get to their levels by running, and do not stand as stated."""
    changed_laws: Mapping[int, Law]
    """The links in which a what-if differs from `base_laws`."""

    @cached_property
    def laws(self) -> r.Records:
        """By link."""
        return _with_rows(self.base_laws, self.changed_laws)


def scope_with(
    network: Network,
    laws: r.Records,
    equipment: Equipment,
    openings: r.Records | None = None,
    changed: Mapping[int, Law] | None = None,
) -> Scope:
    """That of the network's instant."""
    instant = network.instant
    return Scope(
        equipment=equipment,
        loads=instant.loads,
        min_pressure=instant.min_pressure,
        min_flow=instant.min_flow,
        mean_flow=instant.required_flow,
        needed=(instant.demand < 0).nonzero()[0],
        base_laws=laws,
        levels_simulated=network.origin is not None,
        openings=openings_of(network) if openings is None else openings,
        changed_laws=changed or {},
    )


def scope_of(network: Network, template: Scope | None) -> Scope:
    """`template` is the scope of a what-if's base."""
    if not (template and network.change):
        table = laws_now(network)
        return scope_with(network, table, Equipment(network, table))
    base, count, instant = network.change.base, len(network.links), network.instant
    equipped, leaky, laws = instant.standbys != base.instant.standbys, False, {}
    for k in network.change.elements:
        if k < count:
            new, old = instant.links[k], base.instant.links[k]
            *fields, closed = law_of(network.fluid, instant.weight, new)
            laws[k] = Law._make((*fields, closed or not new.is_on))
            equipped |= new.check_valve != old.check_valve or not _keeps_equipment(template, k, new, laws[k])
            leaky |= bool(new.leak_area or new.leak_expansion or old.leak_area or old.leak_expansion)
        else:
            node, before = network.nodes[k - count], base.nodes[k - count]
            equipped |= node.elevation != before.elevation or node.type in SOURCE_TYPES
            leaky |= node.elevation != before.elevation or bool(node.emitter or before.emitter)
    openings = None if leaky else template.openings
    if not equipped:
        return scope_with(network, template.laws, template.equipment, openings, laws)
    table = _with_rows(template.laws, laws)
    return scope_with(network, table, Equipment(network, table), openings)


def _keeps_equipment(template: Scope, number: int, link: Link, law: Law) -> bool:
    """The equipment knows nothing of a plain link, and nothing of the friction of a pipe at a tank."""
    if number not in template.equipment.actuator:
        return law.approximate_resistance <= ALL_BUT_SHUT
    both = (law, Law(*template.laws.item(number)))
    only_friction = not any(
        each.quadratic or each.closed or each.approximate_resistance > ALL_BUT_SHUT for each in both
    )
    return only_friction and link.type == "pipe" and number not in template.equipment.deciding


def _with_rows(table: r.Records, rows: Mapping[int, Law]) -> r.Records:
    table = copied(table) if rows else table
    for number, row in rows.items():
        table[number] = row
    return table


def laws_now(network: Network) -> r.Records:
    laws = laws_of(network, network.instant.links)
    laws["closed"] |= ~network.instant.link_open
    return laws
