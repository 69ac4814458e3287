"""A scenario with the what-ifs that a call lays over it."""

from attrs import frozen

from fluidgraph_core import Scenario
from fluidgraph_core.model import BASE


@frozen
class Case:
    scenario_id: str | None = None
    fail: tuple[str, ...] = ()
    open: tuple[str, ...] = ()

    @property
    def scenario(self) -> str | Scenario | None:
        """Named after what it opens, so that its result cannot pass for that of the listed scenario."""
        if not self.open:
            return self.scenario_id
        id = f"{self.scenario_id or BASE}+open:{','.join(self.open)}"
        return Scenario(id=id, extends=self.scenario_id, opened=self.open)
