"""What a plan may do."""

from collections.abc import Iterable, Sequence
from typing import Any

from attrs import frozen

from fluidgraph_core import Situation
from fluidgraph_core.language import N_
from fluidgraph_plugins.clock import Time, offset_of
from fluidgraph_plugins.reliability.response.allowed import Allowed, read_allowed
from fluidgraph_plugins.reliability.response.candidates import DELAY, Candidate, usual_candidates
from fluidgraph_plugins.reliability.response.planner import MOST
from fluidgraph_plugins.segments.valves import Valve
from fluidgraph_plugins.studies import Options, option


@frozen(slots=False)
class PlanOptions(Options):
    delay: Time | None = option(
        "Until an action is taken: 30min unless given.", None, takes="duration", label=N_("Delay")
    )
    allowed: Iterable[Any] | None = option(
        "A table of the only actions allowed: link, action, delay, low, high.",
        None,
        takes="table",
        read=read_allowed,
        label=N_("Allowed actions"),
    )
    most: int = option("The most actions in a plan.", MOST, minimum=1, label=N_("Most actions"))

    @property
    def seconds_of_delay(self) -> int:
        return DELAY if self.delay is None else offset_of(self.delay, "delay")

    def candidates(self, situation: Situation, valves: Sequence[Valve]) -> list[Candidate]:
        """Before those that one case rules out."""
        if self.allowed is None:
            return usual_candidates(situation, valves, self.seconds_of_delay)
        given = list(self.allowed)
        rows = given if all(isinstance(row, Allowed) for row in given) else read_allowed(situation.network, given, None)
        return list(dict.fromkeys(each for row in rows for each in row.candidates(self.seconds_of_delay)))
