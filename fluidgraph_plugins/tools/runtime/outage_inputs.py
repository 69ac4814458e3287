"""The arguments of the tools that follow an outage over time."""

from typing import Literal, NamedTuple

from attrs import frozen

from fluidgraph_core.tools import argument


class Outage(NamedTuple):
    start: str | None
    duration: str | None
    demand: str


@frozen(slots=False)
class OutageInput:
    start: str | None = argument("When the outage starts: '22:00' from the start of the run, '10pm' or 'peak'.", None)
    duration: str | None = argument("How long it lasts, with a unit: '90 min', '8 h', '2 d'.", None)
    demand: Literal["pressure", "fixed"] = argument("'fixed' makes loads under their mark draw in full.", "pressure")

    @property
    def outage(self) -> Outage:
        return Outage(self.start, self.duration, self.demand)
