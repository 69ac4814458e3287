"""The rows that say how a network is run: its controls, rules, times and options."""

from collections import Counter
from collections.abc import Iterable, Iterator

from fluidgraph_core import Network
from fluidgraph_core.model import Action, Control, Premise
from fluidgraph_plugins.readers.epanet import times
from fluidgraph_plugins.readers.epanet.rules import unit_of
from fluidgraph_plugins.readers.epanet.units import FRICTION_KEYS, WATER_VISCOSITY, Scales
from fluidgraph_plugins.writers.epanet.rows import Stated, Words, number, one_word

_OBJECTS = {"pipe": "PIPE", "inline_pump": "PUMP"}
_LIMITS = ("level_above", "level_below", "pressure_above", "pressure_below")


def rule_subjects(ids: Iterable[str]) -> Iterator[str]:
    """Rules may share an id."""
    seen: Counter[str] = Counter()
    for name in map(one_word, ids):
        seen[name] += 1
        yield f"{name} {seen[name]}"


class Operation:
    def __init__(self, network: Network, scales: Scales) -> None:
        self._network, self._scales = network, scales
        self._link_types = {link.id: link.type for link in network.links}

    def rows(self) -> Stated:
        network = self._network
        for line in (network.options.title or "").splitlines():
            if text := line.strip().lstrip("[［; \t"):
                yield "TITLE", "", (text,)
        for control in network.controls:
            yield "CONTROLS", "", ("LINK", control.link, self._command(control), *self._condition(control))
        for rule, subject in zip(network.rules, rule_subjects(rule.id for rule in network.rules), strict=True):
            yield "RULES", subject, ("RULE", one_word(rule.id))
            for index, premise in enumerate(rule.when):
                clause = "OR" if premise.alternative else "AND" if index else "IF"
                yield "RULES", subject, (clause, *self._premise(premise))
            for clause, actions in (("THEN", rule.then), ("ELSE", rule.otherwise)):
                for index, action in enumerate(actions):
                    yield "RULES", subject, ("AND" if index else clause, *self._action(action))
            yield "RULES", subject, ("PRIORITY", number(rule.priority))
        for name, key in times.KEYS.items():
            seconds = getattr(network.times, key)
            if (seconds := (seconds or 0.0) if key == "duration" else seconds) is not None:
                yield "TIMES", name, (name, *(_time_of_day(seconds) if key == "clock_start" else [_clock(seconds)]))
        yield from (("OPTIONS", name, (name, value)) for name, value in self._options())

    def _options(self) -> Iterator[tuple[str, str]]:
        options, fluid, scales = self._network.options, self._network.fluid, self._scales
        density = fluid.density or 1000.0
        yield "HEADLOSS", next(name for name, key in FRICTION_KEYS.items() if key == scales.friction_key)
        yield "SPECIFIC GRAVITY", number(density, 1000)
        yield "VISCOSITY", number(fluid.viscosity / density, WATER_VISCOSITY) if fluid.viscosity else "1"
        yield "DEMAND MULTIPLIER", number(options.demand_multiplier)
        yield "EMITTER EXPONENT", number(options.emitter_exponent)
        if options.demand_model == "pressure":
            yield "DEMAND MODEL", "PDA"
            yield "MINIMUM PRESSURE", number(options.zero_flow_pressure, scales.pressure)
            yield "REQUIRED PRESSURE", number(options.full_flow_pressure, scales.pressure)
            yield "PRESSURE EXPONENT", number(options.demand_exponent)

    def _command(self, command: Control | Action) -> str:
        unit = self._scales.of_setting(self._link_types[command.link])
        return command.state.upper() if command.state else number(command.setting, unit)

    def _condition(self, control: Control) -> Words:
        if control.time is not None:
            return "AT", "TIME", _clock(control.time)
        if control.clock_time is not None:
            return "AT", "CLOCKTIME", *_time_of_day(control.clock_time)
        key = next(key for key in _LIMITS if getattr(control, key) is not None)
        attribute, side = key.split("_")
        limit = number(getattr(control, key), unit_of(attribute, None, self._scales))
        return "IF", "NODE", control.node or "", side.upper(), limit

    def _premise(self, premise: Premise) -> Words:
        subject = ("NODE", premise.node) if premise.node else self._link(premise.link) if premise.link else ("SYSTEM",)
        if premise.state:
            return *subject, "STATUS", "IS" if premise.relation == "=" else "NOT", premise.state.upper()
        if premise.attribute in ("time", "clock_time"):
            value = _clock(premise.value or 0.0)
        else:
            value = number(
                premise.value, unit_of(premise.attribute, self._link_types.get(premise.link or ""), self._scales)
            )
        return *subject, premise.attribute.replace("_", "").upper(), premise.relation, value

    def _action(self, action: Action) -> Words:
        return *self._link(action.link), "STATUS" if action.state else "SETTING", "IS", self._command(action)

    def _link(self, name: str) -> Words:
        return _OBJECTS.get(self._link_types[name], "VALVE"), name


def _clock(time: float) -> str:
    minutes, seconds = divmod(round(time), 60)
    return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")


def _time_of_day(time: float) -> Words:
    """With AM or PM, since WNTR takes a bare 12:00 for midnight. In a rule it is 12:00 PM that it misreads."""
    half, since = divmod(round(time) % times.DAY, times.DAY / 2)
    return _clock(since if since >= times.HOUR else since + times.DAY / 2), "PM" if half else "AM"
