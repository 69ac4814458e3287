"""What the network tools remember between calls: the last network and its recent results."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from attrs import evolve, fields_dict

from fluidgraph_core import Engine, InputError, Network
from fluidgraph_core.language import _
from fluidgraph_plugins.tools.runtime.arguments import invalid
from fluidgraph_plugins.tools.runtime.fitting import REPLY_BYTES
from fluidgraph_plugins.tools.runtime.inputs import NetworkInput
from fluidgraph_plugins.tools.runtime.sandbox import Sandbox
from fluidgraph_plugins.tools.runtime.toolbox import Toolbox

RESULTS_KEPT = 8


class _Opened:
    """A network, how it was asked for, and its results: they are forgotten together."""

    def __init__(self, engine: Engine, source: NetworkInput, network: Network) -> None:
        self.source, self.network = source, network
        self.analyze = lru_cache(RESULTS_KEPT)(lambda scenario, fail: engine.analyze(network, scenario, fail=fail))


class Workspace:
    def __init__(self, engine: Engine, allow: Iterable[Path] = (), typed: Iterable[Path] = ()) -> None:
        """`allow` names folders; `typed`, the files that a person named."""
        self.engine = engine
        suffixes = {".json"}.union(*(reader.suffixes for reader in engine.registry.collect("readers").values()))
        self.sandbox = Sandbox(allow, typed, suffixes)
        self._opened: _Opened | None = None

    def toolbox(self, reply_bytes: int | None = REPLY_BYTES) -> Toolbox:
        """The engine's read-only tools, working here."""
        tools = self.engine.registry.collect("tools").values()
        return Toolbox((tool for tool in tools if tool.risk == "read"), self, reply_bytes)

    def network(self, given: NetworkInput) -> Network:
        """The network that the arguments give, or else the last one, with any option that they change."""
        return self._open(given).network

    def _open(self, given: NetworkInput) -> _Opened:
        stated: dict[str, Any] = {
            name: value for name in fields_dict(NetworkInput) if (value := getattr(given, name)) is not None
        }
        opened = self._opened
        if stated.keys() & {"toml", "path"}:
            source = NetworkInput(**stated)
        elif opened is None:
            suggestion = _("Give toml or path, or call parse_network first. A failed parse leaves no network.")
            raise InputError.of("no_network", _("No network is loaded."), suggestion)
        elif (source := evolve(opened.source, **stated)) == opened.source:
            return opened
        self._opened = None
        self._opened = opened = _Opened(self.engine, source, self._load(source))
        return opened

    def _load(self, source: NetworkInput) -> Network:
        options: Any = {"min_pressure": source.min_pressure, "at": source.at, "encoding": source.encoding}
        if source.path is None:
            return self.engine.load_text(source.toml or "", guard=self.sandbox.admit, **options)
        if source.toml is not None:
            raise InputError([invalid("path", _("Both toml and path were given."), _("Give only one of them."))])
        return self.engine.load(source.path, guard=self.sandbox.admit, **options)
