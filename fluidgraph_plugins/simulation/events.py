"""The event log: what changed in a run, and why, in words."""

from collections.abc import Iterator

from attrs import frozen

from fluidgraph_core import Link, Network, Node
from fluidgraph_core.language import N_, _
from fluidgraph_core.model import Action, Control, Premise, Rule
from fluidgraph_core.units import figure, kilopascals, litres_per_second, metres
from fluidgraph_plugins import outages
from fluidgraph_plugins.clock import duration_text, elapsed_text, time_of_day_text

_CHANGES = {
    "open": N_("{id} opens"),
    "closed": N_("{id} closes"),
    "active": N_("{id} regulates"),
}
_PUMP_CHANGES = {"open": N_("{id} starts"), "closed": N_("{id} stops")}
_ATTRIBUTES = {
    "demand": N_("the demand of {id}"),
    "head": N_("the head of {id}"),
    "level": N_("the level of {id}"),
    "pressure": N_("the pressure at {id}"),
    "fill_time": N_("the time to fill {id}"),
    "drain_time": N_("the time to drain {id}"),
    "flow": N_("the flow in {id}"),
    "status": N_("the status of {id}"),
    "setting": N_("the setting of {id}"),
    "time": N_("the time"),
    "clock_time": N_("the clock"),
}


@frozen
class Event:
    time: float
    element: str
    state: str
    setting: float | None
    """A pump's speed or a valve's setting from then on."""
    cause: str
    """`control`, `rule`, `pattern`, `standby`, `limit`, `outage`, `action` or `now`."""
    rule: str | None
    description: str


def events_of(network: Network, trace: outages.Trace) -> list[Event]:
    return [
        Event(
            event.time,
            network.graph.references[event.element],
            event.state,
            event.setting,
            event.cause,
            network.rules[event.index].id if event.cause == "rule" else None,
            _description(network, event),
        )
        for event in trace.events
    ]


def _description(network: Network, event: outages.StateChange) -> str:
    element = network.elements[network.graph.element_of(event.element)]
    if event.element in network.graph.stuck_open:
        return (_("{id} sticks open.") if event.state == "failed" else _("{id} regulates again.")).format(id=element.id)
    if event.cause == "outage":
        sentence = _("{id} goes out of service.") if event.state == "failed" else _("{id} is back in service.")
        return sentence.format(id=element.id)
    if event.cause in ("now", "action"):
        return _by_hand(element, event)
    if event.state in ("empty", "full"):
        return (_("{id} is empty.") if event.state == "empty" else _("{id} is full.")).format(id=element.id)
    if event.cause == "rule":
        why = _rule(
            network, network.rules[event.index], Action(link=element.id, state=event.state, setting=event.setting)
        )
    elif event.cause == "control":
        why = _control(network.controls[event.index])
    elif event.cause == "standby":
        why = _("its duty as the standby of {id}").format(id=network.elements[event.index].id)
    else:
        why = _("its speed pattern") if event.cause == "pattern" else _("a limit")
    return _("{change}, by {cause}.").format(change=_change(element, event.state, event.setting), cause=why)


def _by_hand(element: Link | Node, event: outages.StateChange) -> str:
    value = event.setting or 0.0
    if event.state == "level":
        return _("{id} stands at {level}, as given.").format(id=element.id, level=metres(value))
    if event.state == "leaking":
        return (_("The burst loses water at {id}.") if value else _("The burst is shut off at {id}.")).format(
            id=element.id
        )
    if event.state == "restored":
        return _("{id} is back to normal.").format(id=element.id)
    change = _change(element, event.state, event.setting) if event.state != "drawing" else None
    change = change or _("{id} draws {flow}").format(id=element.id, flow=litres_per_second(value))
    return (_("{change}, as given.") if event.cause == "now" else _("{change}, by an action.")).format(change=change)


def _change(element: Link | Node, state: str, setting: float | None) -> str:
    is_pump = element.type in ("inline_pump", "pump")
    if setting is None or state == "closed" or (is_pump and setting == 1):
        return _((_CHANGES | _PUMP_CHANGES if is_pump else _CHANGES)[state]).format(id=element.id)
    sentence = _("{id} runs at speed {setting}") if is_pump else _("{id} is set to {setting}")
    return sentence.format(id=element.id, setting=_setting(element, setting))


def _setting(element: Link | Node, value: float) -> str:
    if element.type in ("prv", "psv", "pbv"):
        return kilopascals(value)
    return litres_per_second(value) if element.type == "fcv" else figure(value, 3, trim=True)


def _control(control: Control) -> str:
    conditions = (
        (control.time, elapsed_text, _("the control for {value}")),
        (control.clock_time, time_of_day_text, _("the daily control for {value}")),
        (control.level_above, metres, _("a control: the level of {id} is at or above {value}")),
        (control.level_below, metres, _("a control: the level of {id} is at or below {value}")),
        (control.pressure_above, kilopascals, _("a control: the pressure at {id} is at or above {value}")),
        (control.pressure_below, kilopascals, _("a control: the pressure at {id} is at or below {value}")),
    )
    return next(
        words.format(id=control.node, value=worded(value)) for value, worded, words in conditions if value is not None
    )


def _rule(network: Network, rule: Rule, done: Action) -> str:
    """The branch that acted is the one whose action on the link is more like what happened."""

    def likeness(actions: tuple[Action, ...]) -> tuple[bool, ...]:
        action = next((action for action in actions if action.link == done.link), None)
        if action is None:
            return ()
        closes = action.state == "closed" or (action.setting == 0 and not done.setting)
        return closes == (done.state == "closed"), action.setting == done.setting

    held = likeness(rule.then) >= likeness(rule.otherwise)
    sentence = _("rule {id}: {premises}") if held else _("rule {id}, since this does not hold: {premises}")
    return sentence.format(id=rule.id, premises=_joined(_("{first} and {second}"), list(_clauses(network, rule))))


def _clauses(network: Network, rule: Rule) -> Iterator[str]:
    groups: list[list[str]] = []
    for premise in rule.when:
        if not (premise.alternative and groups):
            groups.append([])
        groups[-1].append(_premise(network, premise))
    for group in groups:
        clause = _joined(_("{first} or {second}"), group)
        yield _("({clause})").format(clause=clause) if len(group) > 1 and len(groups) > 1 else clause


def _joined(conjunction: str, parts: list[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return conjunction.format(first=_joined(conjunction, parts[:half]), second=_joined(conjunction, parts[half:]))


def _premise(network: Network, premise: Premise) -> str:
    subject = _(_ATTRIBUTES[premise.attribute]).format(id=premise.node or premise.link or _("the system"))
    if premise.value is None:
        value = premise.state or ""
    elif premise.attribute == "setting":
        value = _setting(network.links[network.graph.link_index[premise.link or ""]], premise.value)
    else:
        value = {
            **dict.fromkeys(("demand", "flow"), litres_per_second),
            **dict.fromkeys(("head", "level"), metres),
            **dict.fromkeys(("fill_time", "drain_time"), duration_text),
            "pressure": kilopascals,
            "time": elapsed_text,
            "clock_time": time_of_day_text,
        }[premise.attribute](premise.value)
    return _("{subject} {relation} {value}").format(subject=subject, relation=premise.relation, value=value)
