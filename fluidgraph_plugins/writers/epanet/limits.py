"""What EPANET cannot express. It is refused by name, since to leave it out would change the answers."""

import re
from collections import Counter
from collections.abc import Iterator

from attrs import fields

from fluidgraph_core import Diagnostic, InputError, Link, Network, Node
from fluidgraph_core.document import FRICTION_COEFFICIENTS
from fluidgraph_core.language import _
from fluidgraph_core.model import CONTROL_VALVE_TYPES
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.readers._text import UNDECODED

LONGEST_ID = 31

_TYPES = {
    "junction",
    "load",
    "pump",
    "reservoir",
    "tank",
    "pipe",
    "inline_pump",
    "valve",
    "check",
    *CONTROL_VALVE_TYPES,
}
_WRITTEN = """id type state elevation x y pressure head level min_level max_level diameter volume_curve overflow
    required_flow demand pattern demands emitter start end resistance kv cv length hazen_williams roughness manning
    minor_loss check_valve leak_area leak_expansion setting regulating curve power speed vertices
    locked_closed proposed"""
_FOR_STUDIES = """min_flow min_pressure inherited_min_pressure max_pressure customers critical accounts failure_rate
    rate_per_length repair_time attributes extra"""
"""These change no flow, so they stay behind."""
_LACKING = {
    kind: [field for field in fields(kind) if field.name not in f"{_WRITTEN} {_FOR_STUDIES}".split()]
    for kind in (Node, Link)
}


def refusal(message: str, advice: str, names: list[str] | None = None) -> Diagnostic:
    message = message.format(names=listing(names)) if names else message
    return Diagnostic("inexpressible", "error", message, suggestion=advice, context={"ids": (names or [])[:100]})


def refuse_inexpressible(network: Network) -> None:
    if found := [refusal(message, advice, names) for message, advice, names in _obstacles(network) if names]:
        raise InputError(found)


def caveats(base: Network, written: Network, is_metric: bool) -> Iterator[Diagnostic]:
    """What the colleague's EPANET will do otherwise than the user may expect."""
    if dropped := [*(_commands(base) - _commands(written))]:
        message = _("These are left out of the file, since they would undo the changes: {names}.")
        advice = _("Put them back in EPANET if they are still to act.")
        yield Diagnostic("dropped_control", "warning", message.format(names=listing(dropped)), suggestion=advice)
    if capped := [node.id for node in written.nodes if node.max_pressure is not None]:
        message = _("EPANET has no {key}: {names}.").format(key="max_pressure", names=listing(capped))
        yield Diagnostic("dropped_pass_mark", "warning", message, suggestion=_("It stays behind, and changes no flow."))
    powered = [link.id for link in written.links if link.power]
    if powered and is_metric and written.options.epanet_version != "2.2":
        message = _("EPANET 2.3.5 takes a power in kW as 1.341 times what is written, so these lift more: {names}.")
        advice = _('Give them a curve, or write US units with epanet_options = ["UNITS GPM"].')
        yield Diagnostic("epanet_power", "warning", message.format(names=listing(powered)), suggestion=advice)


def _commands(network: Network) -> Counter[str]:
    """Each control and each action of a rule, as a warning names it."""
    controls = (_("a control on {link}").format(link=control.link) for control in network.controls)
    actions = ((rule.id, action.link) for rule in network.rules for action in (*rule.then, *rule.otherwise))
    return Counter([*controls, *(_("rule {rule} on {link}").format(rule=rule, link=link) for rule, link in actions)])


def friction_keys(network: Network) -> list[str]:
    """The laws that the pipes use, or else EPANET's usual one."""
    used = [key for key in FRICTION_COEFFICIENTS if any(getattr(link, key) is not None for link in network.links)]
    return used or ["hazen_williams"]


def pass_marks(network: Network) -> dict[float | None, str]:
    """Each `min_pressure` of the nodes that ever draw, with one that has it."""
    drawing = (n for n in network.nodes if n.required_flow or (n.demand or 0) > 0 or any(d.flow > 0 for d in n.demands))
    return {node.min_pressure: node.id for node in drawing}


def _obstacles(network: Network) -> Iterator[tuple[str, str, list[str]]]:
    """A message, advice, and the names that it is about, if there are any."""
    leave_out = _("Take it out of the network, or hand on the TOML file.")
    lacking: dict[str, list[str]] = {}
    for element in network.elements:
        keys = [field.name for field in _LACKING[type(element)] if getattr(element, field.name) != field.default]
        for name in keys if element.type in _TYPES else [element.type]:
            lacking.setdefault(name, []).append(element.id)
    lacking["delay"] = [control.link for control in network.controls if control.delay]
    lacking |= {name: [row.id for row in getattr(network, name)] for name in ("groups", "services")}
    for name, ids in lacking.items():
        yield _("EPANET has no {key}: {names}.").format(key=name, names="{names}"), leave_out, ids
    if network.options.epanet_version == "2.2":
        newer = _('Take it out of the network, or write for 2.3 with epanet_version = "2.3".')
        leaking = [link.id for link in network.links if link.leak_area or link.leak_expansion]
        yield _("EPANET 2.2 has no leakage: {names}."), newer, leaking
        yield _("EPANET 2.2 has no pcv: {names}."), newer, [k.id for k in network.links if k.type == "pcv"]
    throttles = [k.id for k in network.instant.links if k.type in ("tcv", "pcv", "gpv") and k.resistance]
    message = _("In EPANET a tcv, pcv or gpv has no resistance, kv or cv beside its setting: {names}.")
    yield message, _("State that loss on a link of its own."), throttles
    switched = [control.link for control in network.controls if control.link not in network.graph.link_index]
    yield _("EPANET's controls cannot switch a source: {names}."), _("Control its link instead."), switched

    if len(laws := friction_keys(network)) > 1:
        examples = [f"{next(k.id for k in network.links if getattr(k, law) is not None)} ({law})" for law in laws]
        yield _("EPANET takes one law of friction for all pipes: {names}."), _("Use the same for all."), examples
    if network.options.demand_model == "pressure" and network.options.full_flow_pressure is None:
        marks = pass_marks(network)
        message = _("In EPANET all loads draw in full at one pressure, but these differ: {names}.")
        yield message, _("State full_flow_pressure under [network]."), list(marks.values()) if len(marks) > 1 else []

    unfit = [each.id for each in (*network.elements, *network.patterns) if not _is_fit(each.id)]
    message = _("EPANET takes no id of over 31 bytes, or with a space, a semicolon or a quotation mark: {names}.")
    yield message, _("Rename them."), unfit
    joined = {end for link in network.links for end in (link.start, link.end)}
    alone = [node.id for node in network.nodes if node.type in ("junction", "load") and node.id not in joined]
    yield _("EPANET takes no junction without a link: {names}."), leave_out, alone


def _is_fit(name: str) -> bool:
    size = len(UNDECODED.sub("?", name).encode("utf-8", "replace"))
    return size <= LONGEST_ID and not re.search(r'[\0- ;"]|^[\[\s]|\s$', name)
