"""Reading a saved result back."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from os import PathLike
from pathlib import Path
from types import GenericAlias
from typing import TYPE_CHECKING, Any, get_args, get_origin

from attrs import evolve

from fluidgraph_core import AnalysisResult, InputError, LinkResult, LoadResult, Status
from fluidgraph_core.language import N_, _
from fluidgraph_core.messages import Message
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.options import check_type
from fluidgraph_core.phrases import listing
from fluidgraph_core.results import JSON_NAMES, SCHEMA_VERSION, LazyRows, Shortfalls

if TYPE_CHECKING:
    from cattrs import Converter

_HOW_TO_SAVE = N_("Save a result with: fluidgraph analyze FILE -s ID -o result.json")
_UNNAMED_STUDIES = {
    "concurrently_maintainable": "segments",
    "cases": "sweep",
    "customer_hours_per_year": "risk",
    "hydrants": "fireflow",
    "any_load": "reliability",
    "safe_duration": "isolate",
    "events": "simulate",
}
"""Results of version 0.1 have no key `study`. The first of these keys that one has tells which it is from."""


def load_result(path: str | PathLike[str]) -> AnalysisResult:
    """Read what `analyze --format json` or the `analyze_scenario` tool wrote."""
    with in_file(path):
        return result_from_json(Path(path).read_bytes())


def saved_data(path: str | PathLike[str]) -> Mapping[str, Any]:
    """A saved result of any kind and version, as plain data."""
    with in_file(path):
        _check_whole(data := _unwrapped(_parsed(Path(path).read_bytes())))
        return data


def study_of(data: Mapping[str, Any]) -> str | None:
    """The study that a saved result is from. An analysis is from none, and nor are options side by side."""
    if data.keys() >= {"options", "same_marks"}:
        return None
    if "study" in data:
        return str(data["study"])
    return None if "nodes" in data else next((name for key, name in _UNNAMED_STUDIES.items() if key in data), None)


@contextmanager
def in_file(path: str | PathLike[str]) -> Iterator[None]:
    check_type("path", path, str | PathLike, _("Give the name of a file."))
    try:
        yield
    except OSError as error:
        message = _("'{path}' cannot be read: {cause}.").format(path=path, cause=error.strerror)
        raise InputError.of("unreadable_file", message, _(_HOW_TO_SAVE)) from None
    except InputError as error:
        raise InputError(evolve(diagnostic, file=str(path)) for diagnostic in error.diagnostics) from None


def result_from_json(saved: str | bytes | Mapping[str, Any]) -> AnalysisResult:
    """A result from JSON text or from its parsed form, bare or in a tool's envelope. Unknown fields are ignored."""
    from cattrs import BaseValidationError, transform_error

    data = _unwrapped(_parsed(saved) if isinstance(saved, str | bytes) else saved)
    if "study" in data or study_of(data):
        raise _refusal(_("This is the result of a study, and that of an analysis is needed."))
    if data.keys() >= {"before", "after"}:
        raise _refusal(_("This is not the result of an analysis."))
    check_version(data, SCHEMA_VERSION)
    if not data.keys() & {"topology", "nodes", "links"}:
        raise _refusal(_("This is not the result of an analysis."))
    _check_whole(data)
    try:
        result = _converter().structure(data, AnalysisResult)
    except BaseValidationError as error:
        places = [fault.rpartition(" @ ")[2].removeprefix("$.") for fault in transform_error(error)]
    else:
        places = list(_inconsistencies(result))
    if places:
        raise damaged(places)
    return _with_values(_completed(result))


def _inconsistencies(result: AnalysisResult) -> Iterator[str]:
    nodes = {node.node_id for node in result.nodes}
    yield from (f"links[{n}]" for n, link in enumerate(result.links) if not {link.start, link.end} <= nodes)
    yield from (f"links[{n}].vertices" for n, link in enumerate(result.links) if {*map(len, link.vertices)} - {2})
    exchangers = {link.link_id for link in result.links if link.type == "exchanger"}
    for n, load in enumerate(result.loads):
        if load.status not in Status.__members__ or load.load_id not in (exchangers if load.is_exchanger else nodes):
            yield f"loads[{n}]"


def _completed(result: AnalysisResult) -> AnalysisResult:
    """Work out the outflows and losses that paths need, where a result holds only the fields of the contract."""
    if any(node.outflow is not None for node in result.nodes):
        return result
    outflow: defaultdict[str, float] = defaultdict(float)
    for link in result.links:
        if link.flow is not None:
            outflow[link.start] -= link.flow
            outflow[link.end] += link.flow
    level = all(node.head is None for node in result.nodes)  # elevations need a density, which gives heads
    return evolve(
        result,
        nodes=[evolve(n, outflow=outflow.get(n.node_id)) if n.type in SOURCE_TYPES else n for n in result.nodes],
        links=[evolve(link, loss=link.pressure_drop) for link in result.links] if level else result.links,
    )


def _with_values(result: AnalysisResult) -> AnalysisResult:
    """A reason is saved as finished text. It keeps that text, and for other units is worded afresh from the rows."""
    shortfalls = Shortfalls(result.nodes, result.links, result.density, result.demand_model)

    def revived(load: LoadResult) -> LoadResult:
        # Older results say only in words what limits a flow.
        is_whole = result.demand_model or (load.flow is not None and load.flow >= load.required_flow)
        if not (load.reason and load.violations and is_whole):
            return load
        reason = Message(load.reason)
        reason.template, reason.parts, reason.named_parts = "{}", [shortfalls.reason(load)], {}
        return evolve(load, reason=reason)

    return evolve(result, loads=LazyRows(lambda: [*map(revived, result.loads)]))


def _parsed(text: str | bytes) -> Any:
    try:
        return json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except json.JSONDecodeError as error:
        message = _("This is not JSON: the first fault is at line {line}, column {column}.")
        raise _refusal(message.format(line=error.lineno, column=error.colno)) from None
    except (ValueError, RecursionError):
        raise _refusal(_("This is not JSON.")) from None


def _unwrapped(data: Any) -> Mapping[str, Any]:
    if isinstance(data, Mapping) and "ok" in data:
        if not data["ok"]:
            raise _refusal(_("This records a run that failed, so it holds no result."))
        data = data.get("data")
    if isinstance(data, list) or (isinstance(data, Mapping) and "results" in data):
        raise _refusal(_("This holds several results, and one is needed."))
    if not isinstance(data, Mapping):
        raise _refusal(_("This is not the result of an analysis."))
    return data


def check_version(data: Mapping[str, Any], newest: int) -> None:
    version = data.get("schema_version", SCHEMA_VERSION)
    if type(version) not in (int, float):
        raise damaged(["schema_version"])
    if not SCHEMA_VERSION <= version <= newest:
        message = _("This result has schema_version {found}, and this FluidGraph reads version {known}.")
        suggestion = _("Upgrade FluidGraph, or analyse the network again with this version.")
        raise InputError.of(
            "unsupported_schema_version", message.format(found=str(version)[:20], known=newest), suggestion
        )


def _check_whole(data: Mapping[str, Any]) -> None:
    if data.get("left_out"):
        raise _refusal(_("This result was shortened for a language model, so rows are missing from it."))


def damaged(places: Sequence[str]) -> InputError:
    message = _("The saved result is damaged at {places}: a value is missing or of the wrong kind.")
    return _refusal(message.format(places=listing(places, 5)))


def _refusal(message: str) -> InputError:
    return InputError.of("invalid_result", message, _(_HOW_TO_SAVE))


@cache
def _converter() -> "Converter":
    """cattrs would make 1.0 of `true` and a tuple of letters of a string, so every plain type is checked."""
    from cattrs import Converter
    from cattrs.gen import make_dict_structure_fn, override

    converter = Converter()
    for kind in (str, bool, int):
        converter.register_structure_hook(kind, _exactly)
    converter.register_structure_hook(float, _finite)
    converter.register_structure_hook_factory(_is_list, lambda kind: _listed(kind, converter))
    renames: dict[str, Any] = {name: override(rename=key) for name, key in JSON_NAMES.items()}
    converter.register_structure_hook(LinkResult, make_dict_structure_fn(LinkResult, converter, **renames))
    converter.register_structure_hook(
        AnalysisResult, make_dict_structure_fn(AnalysisResult, converter, engine=override(omit=True))
    )
    return converter


def _exactly(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError(kind)
    return value


def _finite(value: Any, kind: type) -> float:
    if type(value) not in (int, float) or not math.isfinite(value):
        raise TypeError(kind)
    return float(value)


def _is_list(kind: Any) -> bool:
    origin: Any = get_origin(kind)
    return origin in (tuple, Sequence)


def _listed(kind: Any, converter: "Converter") -> Callable[[Any, Any], tuple[Any, ...]]:
    items = GenericAlias(list, get_args(kind)[0])
    structure = converter.get_structure_hook(items)
    return lambda value, _kind: tuple(structure(_exactly(value, list), items))
