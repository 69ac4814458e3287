"""The engine as the networks and results that it made see it. It is built on them, so they cannot import it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar


class Maker(ABC):
    default: ClassVar[Callable[[], "Maker"]]
    """Stands in where none is known, as for a saved result."""

    @staticmethod
    def of(engine: "Maker | None") -> "Maker":
        return engine or Maker.default()

    @abstractmethod
    def check_scenario(self, network: Any, scenario: Any) -> tuple[Any, list[Any]]: ...

    @abstractmethod
    def load_results(self, solved: Any) -> list[Any]: ...

    @abstractmethod
    def render(self, result: object, format: str, options: Any = None) -> str: ...
