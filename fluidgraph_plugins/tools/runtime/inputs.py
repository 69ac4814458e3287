"""The arguments that several tools share."""

from attrs import frozen

from fluidgraph_core.tools import argument
from fluidgraph_plugins.tools.runtime.cases import Case


@frozen
class NetworkInput:
    toml: str | None = argument("The network as TOML text. Omit toml and path to use the network last given.", None)
    path: str | None = argument("A .toml or EPANET .inp network file in an allowed folder.", None)
    min_pressure: str | None = argument(
        "The pass mark, with its unit, for loads that state none: '140 kPa', '20 psi', '14 m'. Only the user's figure.",
        None,
    )
    at: str | None = argument("The time to analyse in a network with patterns: 'HH:MM' or 'peak'.", None)
    encoding: str | None = argument("The encoding of an .inp file that is not UTF-8, such as 'cp1252' or 'gbk'.", None)


@frozen
class ScenarioInput(NetworkInput):
    scenario_id: str | None = argument("A scenario that parse_network listed; 'base' is the network as written.", None)
    fail: tuple[str, ...] = argument("Ids of links or sources to fail or shut on top of the scenario.", ())
    open: tuple[str, ...] = argument("Ids of closed or failed links or sources to open, start or put back.", ())

    @property
    def case(self) -> Case:
        return Case(self.scenario_id, self.fail, self.open)


@frozen(slots=False)
class Paging:
    offset: int = argument("Skip this many rows: the next_offset in an earlier reply's left_out.", 0, minimum=0)
    limit: int | None = argument("Show at most this many rows.", None, minimum=1)


@frozen
class ResultInput(ScenarioInput):
    path: str | None = argument("A saved result (.json), or a .toml or .inp network, in an allowed folder.", None)


@frozen(slots=False)
class TextPaging:
    offset: int = argument("Skip this many characters: the next_offset in an earlier reply's left_out.", 0, minimum=0)
