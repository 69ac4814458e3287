from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import Row
from fluidgraph_core.interpreter import examine
from fluidgraph_core.language import _


@validator("invalid_tank_levels")
def invalid_tank_levels(document: Document) -> Iterator[Problem]:
    """A tank's `level` does not lie between its `min_level` and its `max_level`.

    ## Why
    The limits decide whether the tank can give or take water. All three are measured from the tank's floor.
    A tank of diameter 0 is a fixed head, and its limits do not matter.

    ## Example
    ```inp
    [JUNCTIONS]
     mill 10 2
    [TANKS]
    ;id    floor level min max diameter
     tower 40    43    0   5   8
    [PIPES]
     main tower mill 300 100 120
    [OPTIONS]
     UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
     mill 10 2
    [TANKS]
    ;id    floor level min max diameter
     tower 40    3     0   5   8
    [PIPES]
     main tower mill 300 100 120
    [OPTIONS]
     UNITS LPS
    ```
    """
    return examine(document.elements("tank"), _out_of_order)


def _out_of_order(tank: Row) -> Iterator[Problem]:
    if tank.values.get("diameter") == 0 and not tank.states("volume_curve"):
        return
    for lower, upper, blamed in (
        ("min_level", "max_level", "max_level"),
        ("min_level", "level", "level"),
        ("level", "max_level", "level"),
    ):
        if lower in tank.values and upper in tank.values and tank.values[lower] > tank.values[upper]:
            message = _("In tank '{name}', {lower} is above {upper}.").format(name=tank.name, lower=lower, upper=upper)
            advice = _("Measured from the floor, min_level ≤ level ≤ max_level.")
            yield Problem(message, tank.path_of(blamed), advice, field=blamed)
            return
