"""The engine as the networks and results that it made see it. It is built on them, so they cannot import it."""

from pkgutil import resolve_name
from typing import Any, Protocol


class EngineInterface(Protocol):
    def check_scenario(self, network: Any, scenario: Any) -> tuple[Any, list[Any]]: ...

    def render(self, result: object, format: str, options: Any = None) -> str: ...


def engine_or_default(engine: EngineInterface | None) -> EngineInterface:
    """A saved result, or one that a plugin built by hand, knows no engine."""
    return engine or resolve_name("fluidgraph_core:default_engine")()
