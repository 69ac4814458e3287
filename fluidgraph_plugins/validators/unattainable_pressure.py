from collections.abc import Iterator
from math import nan

import numpy as np

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.document import Row
from fluidgraph_core.interpreter import OPTION, loads_of, nodes_are_known
from fluidgraph_core.language import _
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.phrases import listing
from fluidgraph_core.units import GRAVITY

_ROUNDING = 1e-3


@validator("unattainable_pressure", "warning")
def unattainable_pressure(document: Document) -> Iterator[Problem]:
    """A load's `min_pressure` is more than the highest source could give it, even without any loss.

    ## Why
    The load is `LOW_PRESSURE` in every scenario, which hides what a failure does to it. Networks with inline pumps,
    pbvs or inflows are not checked, since those can raise a head above the sources'.

    ## Example
    ```toml
    nodes = [{ id = "P1", type = "pump", pressure = "2.5 bar" }]  # L1 needs 3 bar
    ```

    ## Fix
    ```toml
    nodes = [{ id = "P1", type = "pump", pressure = "4 bar" }]
    ```
    """
    sources = document.elements(*SOURCE_TYPES)
    if not sources or not nodes_are_known(document) or _can_lift(document):
        return
    # A value that is missing counts as NaN, from which nothing follows. Another rule reports it.
    is_level = not any(row.states("elevation") or row.type == "reservoir" for row in document.nodes)
    weight = GRAVITY * document.rows["fluid"][0].values.get("density", nan)

    def lift(row: Row) -> float:
        return 0.0 if is_level else weight * row.values.get("elevation", nan)

    highest = np.max([_total_pressure(document, source, weight, lift(source)) for source in sources]).item()
    too_high: dict[KeyPath, list[str]] = {}
    for load in (load for load in loads_of(document) if not load.values.get("proposed")):
        states_mark = load.parent is None or "min_pressure" in load.raw
        if states_mark and load.values.get("min_pressure", nan) + lift(load) > highest + _ROUNDING:
            too_high.setdefault(load.path_of("min_pressure"), []).append(load.name)
    for path, names in too_high.items():
        yield Problem(
            _("No source could give these loads their min_pressure: {names}.").format(names=listing(names)),
            () if path == OPTION else path,
            _("Check the pass mark, the elevations and the sources, and the units of each."),
            {"loads": names[:100], "count": len(names)},
            "min_pressure",
        )


def _can_lift(document: Document) -> bool:
    junctions = [row.values for row in document.elements("junction")]
    return (
        bool(document.elements("inline_pump", "pbv"))
        or any(values.get("demand", 0) < 0 for values in junctions)
        or any(further["flow"] < 0 for values in junctions for further in values.get("demands", ()))
    )


def _total_pressure(document: Document, source: Row, weight: float, lift: float) -> float:
    """The source's pressure carried down to the datum."""
    if source.type in ("pump", "expansion_vessel"):
        return float(source.values.get("pressure", nan) + lift)
    if source.type == "tank":
        return float(weight * source.values.get("level", nan) + lift)
    pattern = document.references.patterns.get(source.values.get("pattern", ""))
    factors = (pattern and pattern.values.get("factors")) or [1.0]
    return float(weight * max(source.values.get("head", nan) * factor for factor in factors))
