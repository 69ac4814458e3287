"""Every scenario of a file, each solved when it is read, since a thousand results would not fit in memory."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from typing import Any

from fluidgraph_core import AnalysisResult, Diagnostic, Network
from fluidgraph_core.language import _
from fluidgraph_core.model import BASE
from fluidgraph_plugins.cli.progress import progress_bar
from fluidgraph_plugins.reporting.model import merged

_ELEMENTS_KEPT = 30_000
"""Results are kept up to this many links and nodes in all. Past it, a format that reads them twice solves twice."""


class EveryScenario(Sequence[AnalysisResult], ExitStack):
    """Shows its progress from when it is entered until all are solved. `passes` and `warnings` hold from then on."""

    def __init__(
        self, network: Network, analyze: Callable[[str], AnalysisResult], passes: Callable[[AnalysisResult], bool]
    ) -> None:
        super().__init__()
        self._ids = [scenario.id for scenario in network.scenarios] or [BASE]
        self._analyze = lru_cache(max(_ELEMENTS_KEPT // len(network.elements), 1))(analyze)
        self._passes, self.passes = passes, True
        self._warnings: dict[str, Sequence[Diagnostic]] = {}
        self._report = self.enter_context(progress_bar(_("Scenarios")))

    @property
    def warnings(self) -> list[Diagnostic]:
        return merged(list(self._warnings.items()))

    def __len__(self) -> int:
        return len(self._ids)

    def __iter__(self) -> Iterator[AnalysisResult]:
        return map(self._result, self._ids)

    def __getitem__(self, index: Any) -> Any:
        return [*map(self._result, self._ids[index])] if isinstance(index, slice) else self._result(self._ids[index])

    def _result(self, id: str) -> AnalysisResult:
        result = self._analyze(id)
        if id not in self._warnings:
            self._warnings[id] = result.warnings
            self.passes &= self._passes(result)
            self._report(len(self._warnings), len(self))
            if len(self._warnings) == len(self):
                self.close()  # before anything is printed over the bar
        return result
