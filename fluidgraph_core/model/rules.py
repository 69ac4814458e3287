"""A rule: when its premises hold, it acts on links. Rules are tested as time passes, never at time zero."""

from attrs import frozen

from fluidgraph_core.model.keys import key, number
from fluidgraph_core.units import Dimension as D

ATTRIBUTES = {
    **dict.fromkeys(("demand", "flow"), D.FLOW),
    **dict.fromkeys(("head", "level"), D.LENGTH),
    "pressure": D.PRESSURE,
    **dict.fromkeys(("fill_time", "drain_time", "time", "clock_time"), D.TIME),
    **dict.fromkeys(("status", "setting"), D.NONE),
}
_STATES = "open closed active"


@frozen(kw_only=True)
class Premise:
    node: str | None = key("id", "Node that is watched.")
    link: str | None = key("id", "Link that is watched. With neither, the system is.")
    attribute: str = key("choice", "What is compared. A flow has no sign.", choices=" ".join(ATTRIBUTES), required=True)
    relation: str = key("choice", "How it is compared.", choices="= <> < <= > >=", required=True)
    value: float | None = number("What it is compared with, in the attribute's units.")
    state: str | None = key("choice", "What a status is compared with.", choices=_STATES)
    alternative: bool = key("flag", "Joins the premise before by OR, which binds before AND.", name="or", default=False)
    tolerance: float = number(
        "Above 0, compare as EPANET: `<` and `>` hold within it, and `<=` and `>=` only beyond it.",
        range="non_negative",
        default=0.0,
    )


@frozen(kw_only=True)
class Action:
    link: str = key("id", "Link that is acted on.", required=True)
    state: str | None = key("choice", "`open` acts only on a closed link; `active` changes nothing.", choices=_STATES)
    setting: float | None = number("New setting of a valve, or speed of a pump.")


@frozen(kw_only=True)
class Rule:
    id: str = key("id", "Name shown in the event log.", required=True)
    when: tuple[Premise, ...] = key("rows", "Premises that must all hold.", required=True)
    then: tuple[Action, ...] = key("rows", "Actions while they hold.", required=True)
    otherwise: tuple[Action, ...] = key("rows", "Actions while they do not.", name="else", default=())
    priority: float = number("On one link the highest wins, and among equals the first.", default=0.0)
