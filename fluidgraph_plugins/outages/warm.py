"""The warm model: a network keeps what its last questions set up, so that the next pays for neither plan nor run."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from threading import Lock
from typing import Any, TypeVar, cast

from attrs import evolve

from fluidgraph_core import Engine, Network, Scenario, Situation
from fluidgraph_core.language import current_language
from fluidgraph_core.model import situation_of
from fluidgraph_plugins.outages.evaluator import Conditions, Evaluator
from fluidgraph_plugins.outages.instants import InstantEvaluator
from fluidgraph_plugins.outages.over_time import RunEvaluator

T = TypeVar("T")
Key = tuple[Hashable, ...]
MOST_KEPT, MOST_BYTES = 12, 2**28
"""For one network and all its variations."""


class _Kept:
    """What was used longest ago goes first."""

    def __init__(self, network: Network) -> None:
        self._items: OrderedDict[Key, Any] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Key, build: Callable[[], T]) -> T:
        with self._lock:
            item: T | None = self._items.get(key)
        if item is None:
            item = build()  # unlocked, so that a long run holds up no other question; two may then build the same
        with self._lock:
            self._items[key] = item
            self._items.move_to_end(key)
            while len(self._items) > MOST_KEPT or self._bytes() > MOST_BYTES:
                self._items.popitem(last=False)
        return item

    def runs_like(self, running: Hashable) -> list[RunEvaluator]:
        with self._lock:
            return [item for key, item in self._items.items() if key[0] == running and isinstance(item, RunEvaluator)]

    def _bytes(self) -> int:
        """Evaluators that share a record count it once."""
        held = {(key[0], item.nbytes) for key, item in self._items.items() if isinstance(item, Evaluator)}
        return sum(size for _running, size in held)


def _kept(network: Network) -> _Kept:
    while parent := network.origin or (network.change and network.change.base):
        network = parent
    return network.derived(_Kept)


def warm_situation(
    engine: Engine, network: Network, scenario: str | Scenario | None = None, fail: Iterable[str] = ()
) -> Situation:
    """As `Engine.situation`, but the same changes give the same network, with all that was derived from it."""
    fail = [fail] if isinstance(fail, str) else list(fail)
    written = situation_of(network.origin or network, scenario, fail, engine)
    if written.now and network.is_instant:
        return engine.situation(network, scenario, fail)
    if not written.changes:
        return evolve(written, network=network) if network.origin else written

    def changed() -> Network:
        return engine.situation(network, scenario, fail).network if network.origin else written.network

    return evolve(written, network=_kept(network).get((network, engine, repr(written.changes)), changed))


def instant_evaluator(
    engine: Engine, situation: Situation, solver: str | None = None, demand: str = "pressure"
) -> InstantEvaluator:
    conditions = Conditions(engine, situation, None, solver, demand)
    return cast(InstantEvaluator, evaluator_for(conditions))


def run_evaluator(
    engine: Engine, situation: Situation, start: int, until: int, solver: str | None = None, demand: str = "pressure"
) -> RunEvaluator:
    """For cases between two times. The situation holds from time zero, and its network is as written."""
    return cast(RunEvaluator, evaluator_for(Conditions(engine, situation, (start, until), solver, demand)))


def spanning(evaluator: Evaluator, start: int, until: int) -> Evaluator:
    """The same over other times."""
    other = evaluator.conditions.marks_from
    marks_from = other and spanning(other, start, until)
    return evaluator_for(evolve(evaluator.conditions, span=(start, until), marks_from=marks_from))


def evaluator_for(conditions: Conditions) -> Evaluator:
    situation = conditions.situation
    named = (situation.scenario_id, situation.description, repr(situation.warnings), current_language())
    running = (conditions.engine, situation.network, situation.failed, situation.closed, conditions.solver, named)
    judging = (conditions.demand, conditions.marks_from, conditions.dry_below, conditions.longer_than)
    key = (running, conditions.span, judging, repr(situation.now), situation.actions)
    kept = _kept(situation.network)

    def build() -> Evaluator:
        return RunEvaluator(conditions, kept.runs_like(running)) if conditions.span else InstantEvaluator(conditions)

    return kept.get(key, build)
