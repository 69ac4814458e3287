"""The options that several studies share. One that is added here is in every interface of each of them."""

from typing import Any, Literal, Self, TypeVar

from attrs import evolve, field, fields_dict, frozen

from fluidgraph_core import Diagnostic, Dimension, Engine, Network, Scenario
from fluidgraph_core.language import N_, _
from fluidgraph_core.model import actions_of, with_present
from fluidgraph_core.options import PYTHON_ONLY, check_type, option
from fluidgraph_plugins.clock import Time, is_any_start, time_of
from fluidgraph_plugins.outages.actions import bad_action
from fluidgraph_plugins.readers.data.present import read_present
from fluidgraph_plugins.what_ifs import measurements_in

T = TypeVar("T", bound="Options")


@frozen(slots=False)
class Options:
    """The base of a study's options. A field that a subclass declares again gets its new help and default."""

    table_warnings: tuple[Diagnostic, ...] = field(default=(), kw_only=True, metadata={"option": None})
    """From reading the tables that the options name."""

    def applied_to(self, network: Network, engine: Engine) -> Network:
        """The network that the study gets, where an option says something of the network itself.

        It has the tables' warnings, so that they reach the result as those of `--data` do.
        """
        if not (new := [warning for warning in self.table_warnings if warning not in network.warnings]):
            return network
        origin = network.origin and Options.applied_to(self, network.origin, engine)
        return evolve(network, warnings=(*network.warnings, *new), origin=origin)

    def settled(self, network: Network, engine: Engine) -> Self:
        """The options that the study gets, where one bears on another."""
        return self

    def to(self, kind: type[T], **changes: Any) -> T:
        """The options of another kind that these hold, as when one study builds on another."""
        return kind(**{name: getattr(self, name) for name in fields_dict(kind) if hasattr(self, name)} | changes)


@frozen(slots=False)
class CaseOptions(Options):
    """Which state of the network is studied. The interfaces add their what-ifs to `scenario`."""

    scenario: str | Scenario | None = option(
        "A scenario of the file. By default the network as written.", None, takes="scenario", label=N_("Scenario")
    )
    fail: tuple[str, ...] = option(
        "A link, source or group that fails too.", (), takes="element", commas=True, label=N_("Failed")
    )
    solver: str | None = option("auto, tree, looped or a plugin's.", None, metavar="NAME", hidden=("tool", "form"))

    def settled(self, network: Network, engine: Engine) -> Self:
        """The scenario takes up the present state and the actions, so that whatever evaluates it follows them."""
        start: Any = getattr(self, "start", None)
        now, changes = getattr(self, "now", ()), dict[str, Any]()
        time = (network.at if network.is_instant else None) if is_any_start(start) else time_of(network, start)
        actions, measured = getattr(self, "actions", ()), measurements_in(now, engine)
        for action in actions:
            check_type("actions", action, str, _("Give text, such as '+45min close V2'."))
        changes["scenario"] = scenario = with_present(network, self.scenario, measured, actions, time)
        if actions_of(network, scenario) and (network.is_instant or not isinstance(self, HarmOptions)):
            message = _("Timed actions have no effect on a study of one instant.")
            raise bad_action(message, _("Study an outage over time, or leave the actions out."))
        changes |= {name: () for name in ("now", "actions") if hasattr(self, name)}
        if isinstance(scenario, Scenario) and scenario.now and start is not None:
            changes["start"] = time  # a time of day then means its first day alone
        return evolve(self, **changes)


@frozen(slots=False)
class PresentOption(Options):
    now: tuple[str, ...] = option(
        "A level, state, speed or setting at that time, as in 'T4.level=0.6 m', or a table of them.",
        (),
        takes="values",
        metavar="ID.KEY=VALUE",
        read=read_present,
        label=N_("Present state"),
    )


@frozen(slots=False)
class HarmOptions(CaseOptions):
    """How the harm of an outage is followed."""

    demand: Literal["pressure", "fixed"] = option(
        "In an outage, loads under their pass mark draw less, unless this is fixed.", "pressure", label=N_("Demand")
    )
    recovery: Time | None = option(
        "How long an outage is followed after the repair: 24h unless given, 0 for none.",
        None,
        takes="duration",
        label=N_("After the repair"),
    )
    dry_below: float | str | None = option(
        "A harmed load at or under this pressure counts as dry; zero unless given.",
        None,
        takes=Dimension.PRESSURE,
        label=N_("Dry below"),
    )


@frozen(slots=False)
class OutageOptions(PresentOption, HarmOptions):
    start: Time | None = option(
        "When the outage starts: 22:00 from the start, 10pm, or peak.",
        None,
        takes="time",
        flag="--from",
        label=N_("From"),
    )
    duration: Time | None = option(
        "How long the outage lasts: 90min, 8h, 2d.", None, takes="duration", flag="--for", label=N_("For")
    )
    actions: tuple[str, ...] = option(
        "What is done later: '3pm open PU9', '+45min close V2', '+2h set V1.setting=40 m'.",
        (),
        flag="--action",
        label=N_("Actions"),
    )


@frozen(slots=False)
class WorstStartOptions(OutageOptions):
    start: Time | None = option(
        "10pm or 22:00 on its worst day, or one start: 'day 2 10pm'. By default the worst hour.",
        None,
        takes="time",
        flag="--from",
        label=N_("From"),
    )


@frozen(slots=False)
class MarksOption(Options):
    marks_from: str | Scenario | None = option(
        "Another scenario, or base, whose pass marks to judge by, so that the two compare.", None, hidden=PYTHON_ONLY
    )


@frozen(slots=False)
class FailureOptions(MarksOption, WorstStartOptions):
    """For a study of many outages, each on top of what the scenario and `fail` have out throughout."""


@frozen(slots=False)
class CombinationOptions(FailureOptions):
    order: int = option("The most elements that fail at once.", 1, minimum=1, label=N_("Failures at once"))
    elements: tuple[str, ...] | None = option(
        "Fail only these links, sources and groups.", None, takes="element", commas=True, label=N_("Only these")
    )
    most_cases: int = option("More cases than this are refused.", 10**9, hidden=PYTHON_ONLY)
