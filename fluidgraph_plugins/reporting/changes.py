"""What a scenario stands for and changes, in words."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from attrs import fields

from fluidgraph_core import AnalysisResult, Link, Node, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.messages import Measure
from fluidgraph_core.phrases import listing
from fluidgraph_core.units import Dimension
from fluidgraph_plugins.clock import YEAR
from fluidgraph_plugins.reporting.display import Display
from fluidgraph_plugins.reporting.tables import term

_KINDS = {
    Dimension.PRESSURE: "pressure",
    Dimension.FLOW: "flow",
    Dimension.LENGTH: "length",
    Dimension.VOLUME: "volume",
    Dimension.TIME: "duration",
}
_SETTINGS = {"prv": "pressure", "psv": "pressure", "pbv": "pressure", "fcv": "flow"}
_FIXED_UNITS = {
    "failure_rate": ("/year", 1 / YEAR),
    "power": ("kW", 1e3),
    "leak_area": ("mm²", 1e-6),
    "resistance": ("Pa/(m³/s)²", 1.0),
    "emitter": ("(m³/s, Pa)", 1.0),
}
_DIMENSIONS = {
    field.name: field.metadata["key"].dimension for field in (*fields(Node), *fields(Link)) if field.metadata
}


def scenario_assumed(analysis: AnalysisResult) -> Iterator[str]:
    """Nothing for the network as written."""
    if changed := analysis.changed_by_data:
        sentence = _("Hydraulic values that the tables changed: {count:,} ({values}).")
        yield sentence.format(count=len(changed), values=listing(changed, 5))
    if text := (analysis.description or "").strip():
        sentence = _("Scenario {id}: {text}") if text[-1] in ".!?。！？" else _("Scenario {id}: {text}.")
        yield sentence.format(id=analysis.scenario_id, text=text)
    if changes := changes_text(analysis.changes, lambda: {link.link_id: link.type for link in analysis.links}):
        yield _("Changes in {id}: {changes}.").format(id=analysis.scenario_id, changes=listing(changes))


def changes_text(changes: Mapping[str, Mapping[str, Any]], link_types: Callable[[], Mapping[str, str]]) -> list[str]:
    """What a `setting` measures depends on the type of its valve."""
    types = link_types() if any("setting" in values for values in changes.values()) else {}
    return [
        _change_text(id, key, value, types.get(id.removeprefix("link:")))
        for id, values in changes.items()
        for key, value in values.items()
    ]


def _change_text(id: str, key: str, value: Any, link_type: str | None) -> str:
    if key == "state":
        return _("{id} {state}").format(id=id, state=term(value))
    if key == "proposed":
        return (_("{id} not built") if value else _("{id} built")).format(id=id)
    if value is None:
        return _("{key} of {id}").format(key=key, id=id)
    if isinstance(value, float):
        kind = "diameter" if key == "diameter" else _KINDS.get(_DIMENSIONS.get(key, Dimension.NONE))
        if kind := _SETTINGS.get(link_type or "") if key == "setting" else kind:
            value = Measure.of(kind, value, Display.of(RenderOptions()).quantity(kind, value))
        else:
            unit, size = _FIXED_UNITS.get(key, ("", 1.0))
            value = f"{value / size:g} {unit}".strip()
    return _("{key} of {id} = {value}").format(key=key, id=id, value=value)
