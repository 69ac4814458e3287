"""The arguments that several tools share."""

from typing import Any, ClassVar

from attrs import field, frozen

from fluidgraph_core.tools import argument
from fluidgraph_plugins.tools.runtime.cases import WhatIf
from fluidgraph_plugins.what_ifs import Changes

RESULT_SUFFIX = ".json"


def is_result_path(text: str | None) -> bool:
    return text is not None and text.lower().endswith(RESULT_SUFFIX)


@frozen
class NetworkInput:
    toml: str | None = argument("The network as TOML text. Omit toml and path to use the network last given.", None)
    path: str | None = argument("A .toml or EPANET .inp network file in an allowed folder.", None)
    min_pressure: str | None = argument(
        "The pass mark, with its unit, for loads that state none: '140 kPa', '20 psi', '14 m'. Only the user's figure.",
        None,
    )
    at: str | None = argument("The time to analyse in a network with patterns: 'HH:MM' or 'peak'.", None)
    data: tuple[str, ...] = argument("CSV or .xlsx tables of customers, rates or materials to join to it.", ())
    epanet_version: str | None = argument("'2.2' or '2.3': which EPANET's pressure units an .inp file is in.", None)
    encoding: str | None = argument("The encoding of an .inp file that is not UTF-8, such as 'cp1252' or 'gbk'.", None)

    @property
    def needs_network(self) -> bool:
        return True

    def stated(self, *names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(self, name)) not in (None, (), {})}


@frozen
class WhatIfInput(NetworkInput):
    fail: tuple[str, ...] = argument("Ids of links or sources to fail or shut on top of the scenario.", ())
    open: tuple[str, ...] = argument("Ids of closed or failed links or sources to open, start or put back.", ())
    set: Changes | None = argument(
        'New values by id and key, as in the file: {"L1": {"required_flow": "4 L/s"}, "P2": {"diameter": "200 mm"}}.',
        None,
    )
    demand_factor: float | None = argument("Multiplies every demand: 2 if demand doubles.", None, exclusiveMinimum=0)

    @property
    def what_ifs(self) -> dict[str, Any]:
        return self.stated("fail", "open", "set", "demand_factor")


@frozen
class ScenarioInput(WhatIfInput):
    scenario_id: str | None = argument(
        "A scenario that parse_network listed; 'base' is the network as written. "
        "A call that gives no network, scenario or what-if is about the last case.",
        None,
    )
    case: WhatIf = field(default=WhatIf(), kw_only=True, metadata={"schema": None})
    """No argument: the workspace fills it in before the tool runs."""
    follows_analysis: ClassVar[bool] = False
    """Whether the tool usually asks more about the last case, so that the caller needs no reminder of it."""

    @property
    def named_case(self) -> dict[str, Any]:
        return self.what_ifs | self.stated("scenario_id")


@frozen
class ResultInput(ScenarioInput):
    path: str | None = argument("A saved result (.json), or a .toml or .inp network, in an allowed folder.", None)
    follows_analysis = True

    @property
    def needs_network(self) -> bool:
        return not is_result_path(self.path)

    @property
    def named_case(self) -> dict[str, Any]:
        return super().named_case if self.needs_network else {"path": self.path}


@frozen(slots=False)
class Paging:
    offset: int = argument("Skip this many rows: the next_offset in an earlier reply's left_out.", 0, minimum=0)
    limit: int | None = argument("Show at most this many rows.", None, minimum=1)


@frozen(slots=False)
class TextPaging:
    offset: int = argument("Skip this many characters: the next_offset in an earlier reply's left_out.", 0, minimum=0)
