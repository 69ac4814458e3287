"""The arguments that several tools share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from attrs import NOTHING, field, frozen, make_class

from fluidgraph_core import Dimension
from fluidgraph_core.options import LoadOptions, Option, options_of
from fluidgraph_core.tools import argument
from fluidgraph_plugins.tools.runtime.cases import WhatIf
from fluidgraph_plugins.what_ifs import Changes

RESULT_SUFFIX = ".json"
LOADING = {name: option for name, option in options_of(LoadOptions).items() if "tool" not in option.hidden}
_ASKED_ANYWHERE = ("min_pressure", "at")
"""The other options of loading are listed on parse_network alone, since the network is remembered with them."""


def is_result_path(text: str | None) -> bool:
    return text is not None and text.lower().endswith(RESULT_SUFFIX)


def argument_name(option: Option) -> str:
    return f"{option.name}_path" if option.takes == "table" and not option.many else option.name


def arguments_for(options: Iterable[Option]) -> dict[str, Any]:
    """The fields of a tool's arguments that declared options come to."""
    found = {}
    for option in options:
        kind: Any = Literal[option.choices] if option.choices else option.type
        is_list = option.many and option.takes != "values"
        kind = tuple[kind, ...] if is_list else (Changes if option.many else kind) | None
        # A figure that a model made up would pass for the user's.
        schema: dict[str, Any] = {"description": option.help + " Never guess it." * isinstance(option.takes, Dimension)}
        schema |= {} if option.minimum is None else {"minimum": option.minimum}
        default = NOTHING if option.required else () if is_list else None
        metadata = {"schema": schema, "listed_once": option.name in LOADING and option.name not in _ASKED_ANYWHERE}
        found[argument_name(option)] = field(default=default, kw_only=True, type=kind, metadata=metadata)
    return found


if TYPE_CHECKING:

    @frozen
    class _Loading: ...

else:
    _Loading = make_class("_Loading", arguments_for(LOADING.values()), frozen=True, slots=True)


@frozen
class NetworkInput(_Loading):
    toml: str | None = argument("The network as TOML text. Omit toml and path to use the network last given.", None)
    path: str | None = argument("A .toml or EPANET .inp network file in an allowed folder.", None)

    @property
    def loading(self) -> dict[str, Any]:
        """The `LoadOptions` that are stated."""
        stated = self.stated(*map(argument_name, LOADING.values()))
        return {name: stated[argument_name(each)] for name, each in LOADING.items() if argument_name(each) in stated}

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
