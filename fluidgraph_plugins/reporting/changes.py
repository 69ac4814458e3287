"""What a scenario stands for and changes, in words."""

from collections.abc import Iterator
from typing import Any

from attrs import fields

from fluidgraph_core import AnalysisResult, Link, Node, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.messages import Measure
from fluidgraph_core.phrases import listing
from fluidgraph_core.units import Dimension
from fluidgraph_plugins.reporting.display import Display
from fluidgraph_plugins.reporting.tables import term

_KINDS = {
    Dimension.PRESSURE: "pressure",
    Dimension.FLOW: "flow",
    Dimension.LENGTH: "length",
    Dimension.VOLUME: "volume",
    Dimension.TIME: "duration",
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
    if changes := [change_text(id, *pair) for id, values in analysis.changes.items() for pair in values.items()]:
        yield _("Changes in {id}: {changes}.").format(id=analysis.scenario_id, changes=listing(changes))


def change_text(id: str, key: str, value: Any) -> str:
    if key == "state":
        return _("{id} {state}").format(id=id, state=term(value))
    if key == "proposed":
        return (_("{id} not built") if value else _("{id} built")).format(id=id)
    if value is None:
        return _("{key} of {id}").format(key=key, id=id)
    if isinstance(value, float):
        kind = "diameter" if key == "diameter" else _KINDS.get(_DIMENSIONS.get(key, Dimension.NONE))
        value = Measure.of(kind, value, Display.of(RenderOptions()).quantity(kind, value)) if kind else f"{value:g}"
    return _("{key} of {id} = {value}").format(key=key, id=id, value=value)
