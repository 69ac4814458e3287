from collections import defaultdict
from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import Row
from fluidgraph_core.language import _
from fluidgraph_plugins.small_tanks import holds_next_to_nothing

_WIDEST = 10.0
"""Metres. No pipe is wider, so most files need no look at theirs."""


@validator("tank_holds_nothing", "warning", group="values")
def tank_holds_nothing(document: Document) -> Iterator[Problem]:
    """A tank holds less than its widest pipe carries in a second.

    ## Why
    It would fill and empty within every step. A run over time therefore takes it for a junction, which passes water on
    and stores none, unless it has several links and would stay full all through the first day.

    ## Example
    ```inp
    [JUNCTIONS]
    A 10 4
    [RESERVOIRS]
    R 50
    [TANKS]
    T 45 3 0 6 0.01 0
    [PIPES]
    1 R T 300 150 120
    2 T A 300 150 120
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 10 4
    [RESERVOIRS]
    R 50
    [TANKS]
    T 45 3 0 6 10 0
    [PIPES]
    1 R T 300 150 120
    2 T A 300 150 120
    [OPTIONS]
    UNITS LPS
    ```
    """
    small = [tank for tank in document.elements("tank") if not tank.parent and _is_small(tank, [_WIDEST])]
    bores = defaultdict[str, list[float]](list)
    for pipe in document.elements("pipe") if small else ():
        for end in ("from", "to"):
            bores[pipe.values.get(end, "")].append(pipe.values.get("diameter") or 0.0)
    for tank in small:
        if _is_small(tank, bores[tank.name]):
            key = "volume_curve" if tank.values.get("volume_curve") else "diameter"
            yield Problem(
                _("{id} holds next to nothing by its {key}, so over time it only passes water on.").format(
                    id=tank.name, key=key
                ),
                tank.path_of(key),
                _("Check that, and its lowest and highest levels."),
            )


def _is_small(tank: Row, bores: list[float]) -> bool:
    values = tank.values
    levels = values.get("min_level") or 0.0, values.get("max_level") or 0.0
    return holds_next_to_nothing(levels, values.get("diameter") or 0.0, values.get("volume_curve"), bores)
