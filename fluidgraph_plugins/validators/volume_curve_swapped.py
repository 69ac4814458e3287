from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _
from fluidgraph_core.units import metres
from fluidgraph_plugins.inspection import symptoms

_FAR_ABOVE = 5


@validator("volume_curve_swapped", "warning", group="values", priority=2, explains=symptoms.in_its_zones)
def volume_curve_swapped(document: Document) -> Iterator[Problem]:
    """A tank's volume curve has its volumes where the levels belong.

    ## Why
    The tank then holds next to nothing, and fills and empties within seconds. Such a curve reaches over five times the
    tank's top, and describes a tank of under a square metre.

    ## Example
    ```inp
    [JUNCTIONS]
    A 20 4
    [RESERVOIRS]
    R 20
    [TANKS]
    T 60 3 0 6 10 0 bowl
    [PIPES]
    1 A T 300 150 120
    [PUMPS]
    P R A HEAD lift
    [CURVES]
    lift 10 45
    bowl 0 0
    bowl 470 6
    [CONTROLS]
    LINK P OPEN IF NODE T BELOW 2
    LINK P CLOSED IF NODE T ABOVE 5
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 20 4
    [RESERVOIRS]
    R 20
    [TANKS]
    T 60 3 0 6 10 0 bowl
    [PIPES]
    1 A T 300 150 120
    [PUMPS]
    P R A HEAD lift
    [CURVES]
    lift 10 45
    bowl 0 0
    bowl 6 470
    [CONTROLS]
    LINK P OPEN IF NODE T BELOW 2
    LINK P CLOSED IF NODE T ABOVE 5
    [OPTIONS]
    UNITS LPS
    ```
    """
    for tank in document.elements("tank"):
        if (curve := tank.values.get("volume_curve")) and (top := tank.values.get("max_level")) and not tank.parent:
            (low, least), (high, most) = curve[0], curve[-1]
            if high > _FAR_ABOVE * top and most - least < high - low:
                message = _(
                    "The volume curve of {id} seems swapped: its levels reach {level}, but the tank is full at {top}."
                )
                yield Problem(
                    message.format(id=tank.name, level=metres(high), top=metres(top)),
                    tank.path_of("volume_curve"),
                    _("Each point is a level and then a volume. Check the order of the two."),
                )
