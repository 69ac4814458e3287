"""The result of one analysis. It is self-contained, so a saved one can be explained, compared and rendered."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import copy_context
from functools import cached_property
from operator import attrgetter, itemgetter
from typing import Any, TypeVar, overload

from attrs import Factory, field, fields, frozen

from fluidgraph_core.diagnostics import Diagnostic
from fluidgraph_core.messages import Message
from fluidgraph_core.results.doubts import Doubt
from fluidgraph_core.results.presenting import Presentable

SCHEMA_VERSION = 1
T = TypeVar("T")


class LazyRows(Sequence[T]):
    """Rows that are made from their columns when first read, in the language of the analysis."""

    def __init__(self, build: Callable[[], list[T]]) -> None:
        self._build, self._context = build, copy_context()

    @cached_property
    def _rows(self) -> list[T]:
        return self._context.copy().run(self._build)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        return self._rows[index]

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[T]:
        return iter(self._rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._rows == list(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self._rows,)

    def __repr__(self) -> str:
        return repr(self._rows)


@frozen
class TopologyResult:
    supported: bool
    solver: str | None
    unsupported_elements: tuple[str, ...] = ()
    unsupported_reason: str | None = None


@frozen
class NodeResult:
    node_id: str
    type: str
    pressure: float | None
    head: float | None
    outflow: float | None = None
    """What leaves the network here, leaks included; negative where a source delivers."""
    state: str | None = None
    """Of a source: `open`, `closed` or `failed`."""
    elevation: float | None = None
    x: float | None = None
    y: float | None = None
    attributes: Mapping[str, str] | None = None
    """The columns carried from the user's own tables."""


@frozen
class LinkResult:
    link_id: str
    type: str
    start: str
    """`from` in JSON."""
    end: str
    """`to` in JSON."""
    state: str
    flow: float | None
    velocity: float | None
    pressure_drop: float | None
    """The pressure at `start` less that at `end`."""
    loss: float | None = None
    """The part of the drop that is not due to elevation; negative across a pump."""
    length: float | None = None
    diameter: float | None = None
    vertices: tuple[tuple[float, float], ...] = ()
    attributes: Mapping[str, str] | None = None
    role: str | None = None
    """`plant` for a chiller or a boiler."""
    speed: float | None = None
    """Of a running pump that holds a pressure."""
    at_speed_limit: bool = False


@frozen
class LoadResult:
    load_id: str
    status: str
    violations: tuple[str, ...]
    pressure: float | None
    flow: float | None
    required_flow: float
    min_flow: float | None
    min_pressure: float | None
    isolation_point: str | None
    reason: str | None
    on_storage: bool = False
    """Whether tanks alone supply the load."""
    storage_hours: float | None = None
    """How long they last at the present draw; null if they are not draining."""
    limited_by: tuple[str, ...] = ()
    """The valves, pumps or sources that hold its supply down."""
    is_exchanger: bool = False
    """Whether it is the link of that id. Its pressure is then that at its inlet."""
    max_pressure: float | None = None
    useful_flow: float | None = Factory(lambda load: load.flow, takes_self=True)
    """The part of its flow that a plant unit has treated, which is what `min_flow` judges."""


@frozen
class ServiceResult:
    load_id: str
    """The service's own id."""
    status: str
    """The worst among the loads that it needs, which are the best of them."""
    loads: tuple[str, ...]
    needs: int
    served: int | None
    """Null if the network is not solved."""


_RARE = ("vertices", "attributes", "limited_by", "is_exchanger", "max_pressure", "role", "speed", "at_speed_limit")
"""Fields that few rows have. JSON leaves them out of the others."""


@frozen
class Outlook:
    """What an outage does `since` its start, `until` a day after the instant."""

    first_harm: float | None
    """Seconds from the start of the outage."""
    loads: tuple[str, ...]
    """Those that it harms, the first first."""
    harmed_after: tuple[float, ...]
    """For each of them."""
    draining_tanks: tuple[str, ...]
    supported: bool
    since: float
    until: float
    doubts: tuple[Doubt, ...] = ()
    """Those that normal running does not have."""


@frozen
class Origin:
    """What a report takes from the input besides its values."""

    file: str | None = None
    """Its name, without the folder."""
    pass_mark: str | None = None
    """As it was typed, with its unit."""
    imported: str | None = None
    epanet_options: tuple[str, ...] = ()


JSON_NAMES = {"start": "from", "end": "to"}


@frozen(kw_only=True, repr=False)
class AnalysisResult(Presentable):
    network: str
    scenario_id: str
    topology: TopologyResult
    nodes: Sequence[NodeResult]
    links: Sequence[LinkResult]
    loads: Sequence[LoadResult]
    services: Sequence[ServiceResult] = ()
    warnings: Sequence[Diagnostic] = ()
    failed: tuple[str, ...] = ()
    time: float = 0.0
    """The instant, in seconds from the start."""
    clock_start: float = 0.0
    outlook: Outlook | None = None
    density: float | None = None
    demand_model: str | None = None
    standbys: Mapping[str, str] = Factory(dict)
    """Each standby that has started, with the duty that it covers."""
    description: str | None = None
    changes: Mapping[str, Mapping[str, Any]] = Factory(dict)
    """By element: what the scenario sets, opens or closes. A list of values, such as a curve, is None."""
    doubts: Sequence[Doubt] = ()
    changed_by_data: tuple[str, ...] = ()
    """The hydraulic values, each as `id.key`, that the user's tables changed."""
    origin: Origin = field(default=Origin(), eq=False)
    """It is not saved."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema_version": SCHEMA_VERSION,
            "network": self.network,
            "scenario_id": self.scenario_id,
            "failed": list(self.failed),
            "standbys": dict(self.standbys),
            "time": self.time,
            "clock_start": self.clock_start,
            "outlook": self.outlook and plain_rows([self.outlook])[0],
            "density": self.density,
            "demand_model": self.demand_model,
            "description": self.description,
            "changes": self.changes,
            "changed_by_data": list(self.changed_by_data),
            "doubts": plain_rows(self.doubts),
            "warnings": [warning.to_dict() for warning in self.warnings],
            "topology": plain_rows([self.topology])[0],
            "nodes": plain_rows(self.nodes),
            "links": plain_rows(self.links),
            "loads": plain_rows(self.loads),
            "services": plain_rows(self.services),
        }

    def __repr__(self) -> str:
        return f"<AnalysisResult {self.network!r}, scenario {self.scenario_id!r}>"


def plain_rows(rows: Sequence[Any]) -> list[dict[str, Any]]:
    """Flat attrs rows of one class as JSON objects."""
    objects: list[dict[str, Any]] = [{} for _row in rows]
    for name in [each.name for each in fields(type(rows[0]))] if rows else ():
        key, values = JSON_NAMES.get(name, name), list(map(attrgetter(name), rows))
        if not {tuple, Message}.isdisjoint(map(type, values)):
            values = [[] if value == () else _plain(value) for value in values]
        pairs = zip(objects, values, strict=True)
        for row, value in filter(itemgetter(1), pairs) if name in _RARE else pairs:
            row[key] = value
    return objects


def _plain(value: Any) -> Any:
    if type(value) is Doubt:
        return plain_rows([value])[0]
    return [*map(_plain, value)] if type(value) is tuple else str(value) if type(value) is Message else value
