"""The numbers that the network as a whole needs because of what it holds."""

from collections.abc import Iterable, Iterator

from fluidgraph_core import Document, Problem
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.document import FRICTION_COEFFICIENTS, Row, location_of
from fluidgraph_core.interpreter import bad_values_of
from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_core.units import NeedsDensity
from fluidgraph_plugins.validators.invalid_numeric_range.ranges import missing, range_advice

_HEIGHTS = ("elevation", "head", "level")
_WITHOUT_HEIGHT = ("pump", "expansion_vessel", "junction", "load")
_LOSSES = (*FRICTION_COEFFICIENTS, "minor_loss", "kv", "cv")
_NEED_DENSITY = (*_HEIGHTS, *_LOSSES, "curve", "power", "leak_area", "leak_expansion")


def missing_properties(document: Document) -> Iterator[Problem]:
    fluid = document.rows["fluid"][0]
    if not fluid.states("density"):
        converted = [bad_value.path for bad_value in bad_values_of(document, NeedsDensity)]
        throttled = [row.path for row in document.elements("tcv", "pcv")]
        for path in [*converted, *_first_with(document.elements(), _NEED_DENSITY), *throttled][:1]:
            yield _missing_property(document, "density", path)
    if not fluid.states("viscosity"):
        for path in _first_with(document.elements("pipe"), ("roughness",)):
            yield _missing_property(document, "viscosity", path)


def _first_with(rows: Iterable[Row], keys: tuple[str, ...]) -> list[KeyPath]:
    wanted = frozenset(keys)
    row = next((row for row in rows if not wanted.isdisjoint(row.values)), None)
    return [row.path_of(next(key for key in keys if key in row.values))] if row else []


def _missing_property(document: Document, name: str, needed_at: KeyPath) -> Problem:
    message = _("The fluid has no {key}, which {place} needs.").format(key=name, place=location_of(needed_at))
    advice = [_("State {key} under [fluid].").format(key=name), range_advice(document.schema.keys("fluid")[name])]
    # Without a [fluid] table there is no line to point at but the one that needs it.
    path = ("fluid",) if document.rows["fluid"][0].raw else needed_at
    return Problem(message, path, sentences(advice), field=name)


def missing_elevations(document: Document) -> Iterator[Problem]:
    key = document.schema.keys("nodes")["elevation"]
    level = [row for row in document.nodes if row.type in _WITHOUT_HEIGHT and not row.states("elevation")]
    if level and _first_with(document.elements(), _HEIGHTS):
        message = _("'{name}' has no elevation, though the network has heights elsewhere.")
        for row in level:
            advice = _("State it here, or once for all under [defaults.{type}].").format(type=row.type)
            yield missing(row, key, message, advice)
