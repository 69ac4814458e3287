import re
from collections.abc import Iterator
from math import inf

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import TABLE_OF_TYPE, TYPES, Row
from fluidgraph_core.interpreter import UNITS, samples, unit_advice
from fluidgraph_core.language import _

_LEAST_PRESSURE = 2000.0
_FLOW, _PRESSURE = (0.0, 1.0), (_LEAST_PRESSURE, inf)
_RELIABILITY = {"failure_rate": (0.0, 1e-5), "repair_time": (200.0, inf)}
_BORE = {"diameter": (0.0, 5.5)}
_LOAD = {"required_flow": _FLOW, "min_flow": _FLOW, "min_pressure": _PRESSURE, "max_pressure": _PRESSURE}
_USUAL: dict[str | None, dict[str, tuple[float, float]]] = {
    None: {"density": (100.0, inf), "viscosity": (2e-5, 0.5), "pattern_step": (30.0, inf)} | _RELIABILITY,
    **dict.fromkeys(("reservoir", "tank"), _RELIABILITY),
    **dict.fromkeys(TYPES["valves"], _BORE | _RELIABILITY),
    **dict.fromkeys(("prv", "psv"), _BORE | _RELIABILITY | {"setting": _PRESSURE}),
    "pump": {"pressure": _PRESSURE, "supply_limit": (0.0, 3.0)} | _RELIABILITY,
    "expansion_vessel": {"pressure": _PRESSURE} | _RELIABILITY,
    "exchanger": {"required_flow": _FLOW, "min_flow": _FLOW, "design_drop": (500.0, inf)} | _BORE | _RELIABILITY,
    "load": _LOAD,
    "junction": _LOAD | {"demand": _FLOW},
    "pipe": _BORE | _RELIABILITY | {"roughness": (0.0, 0.02)},
    "inline_pump": {"power": (50.0, inf)} | _RELIABILITY,
}
"""By type of element: the SI sizes between which a bare number raises no doubt."""


@validator("suspicious_unit", "warning")
def suspicious_unit(document: Document) -> Iterator[Problem]:
    """A bare number looks as if it were meant in another unit than SI.

    ## Why
    `diameter = 50` is fifty metres and `pressure = 400` is four hundred pascals. Both solve, and give nonsense. A value
    that is written with its unit is never doubted, and neither is one from an .inp file, whose options name its units.

    ## Example
    ```toml
    pipes = [{ id = "Main", from = "P1", to = "J1", resistance = 1.6e9, diameter = 50 }]
    ```

    ## Fix
    ```toml
    pipes = [{ id = "Main", from = "P1", to = "J1", resistance = 1.6e9, diameter = "50 mm" }]
    ```
    """
    unusual = list(_unusual(document))
    if "import" in document.options:
        unusual = [found for found in unusual if _was_typed(document, *found)]
    if unusual and _was_typed(document, *unusual[0]):
        yield from (_doubt(document, *found) for found in unusual)


def _unusual(document: Document) -> Iterator[tuple[Row, str]]:
    rows = document.rows
    sections = (*rows["fluid"], *rows["times"], *rows["defaults"], *rows["groups"])
    stated = {(row.type, name) for row in (*sections, *samples(document)) for name in row.values}
    usual = {kind: [pair for pair in sizes.items() if (kind, pair[0]) in stated] for kind, sizes in _USUAL.items()}
    for row in (*sections, *document.elements(*TABLE_OF_TYPE)):
        for name, (least, most) in usual[row.type]:
            size = row.values.get(name, 0)
            if size > 0 and not least <= size < most and isinstance(row.raw.get(name), int | float):
                yield row, name


def _was_typed(document: Document, row: Row, name: str) -> bool:
    """Whether the number stands beside its key, unlike one that a reader converted to SI."""
    place = document.locate((*row.path, name))
    return place is None or bool(re.search(rf"{name}\W*=", place.text))


def _doubt(document: Document, row: Row, name: str) -> Problem:
    key = document.schema.keys(TABLE_OF_TYPE.get(row.type or "", str(row.path[0])), row.type)[name]
    message = _("{key} = {value:g} means {value:g} {unit}, which is unusual.")
    message = message.format(key=name, value=row.values[name], unit=UNITS[key.dimension][0])
    return Problem(message, (*row.path, name), unit_advice(key))
