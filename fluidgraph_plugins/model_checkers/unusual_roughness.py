import math
from collections.abc import Iterator

import numpy as np

from fluidgraph_core import (
    Network,
    Problem,
    model_checker,
    parameter,
)
from fluidgraph_core.language import _
from fluidgraph_core.units import millimetres
from fluidgraph_plugins.inspection import symptoms
from fluidgraph_plugins.inspection.pipes import highest_beside, lowest_beside, pipe_column, sharing

_HABIT = 3


@model_checker(
    "unusual_roughness",
    group="values",
    explains=symptoms.beyond_the_pipe,
    parameters=[
        parameter("least_hazen_williams", 30, "Lowest Hazen-Williams C."),
        parameter("most_hazen_williams", 200, "Highest Hazen-Williams C."),
        parameter("most_roughness", "25 mm", "Highest Darcy-Weisbach roughness."),
        parameter("least_manning", 0.005, "Lowest Manning n."),
        parameter("most_manning", 0.05, "Highest Manning n."),
        parameter("ratio", 2.5, "By what factor a C or an n that few pipes have may differ from all its neighbours'."),
    ],
)
def unusual_roughness(network: Network, ratio: float, **limits: float) -> Iterator[Problem]:
    """A pipe's friction coefficient is outside the range of real pipes, or far from its neighbours'.

    ## Why
    It is usually a lost digit, or a value for another formula: a C of 130 read as 130 mm of roughness. Tables give C
    from about 40 for badly tuberculated iron to 150 for new plastic, n from 0.008 to 0.035, and a roughness of up to 10
    mm; the limits leave room beyond these for calibration and
    for stubs that are to lose nothing. Pipes with much the same value make one finding.

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 2
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 300 150 120
    2 A B 300 150 12
    3 B C 300 150 120
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 2
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 300 150 120
    2 A B 300 150 120
    3 B C 300 150 120
    [OPTIONS]
    UNITS LPS
    ```
    """
    names = {"hazen_williams": _("Hazen-Williams C"), "roughness": _("roughness"), "manning": _("Manning n")}
    for key, name in names.items():
        values, least, most = pipe_column(network, key), limits.get(f"least_{key}", 0.0), limits[f"most_{key}"]
        if np.isnan(values).all():
            continue
        shown = millimetres if key == "roughness" else "{:g}".format
        is_outside = (values < least) | (values > most)
        sound = np.where(is_outside, np.nan, values)
        low, high = np.fmin(*lowest_beside(network, sound)), np.fmax(*highest_beside(network, sound))
        # Roughness varies a hundredfold between sound pipes, and matters little.
        is_odd = ((values * ratio < low) | (values > ratio * high)) & (sharing(values) < _HABIT) & (key != "roughness")
        for number in np.flatnonzero(is_outside | is_odd).tolist():
            pipe, value = network.links[number], values.item(number)
            if is_outside[number]:
                message, bounds = (
                    _("The {name} of {id} is {value}, outside the range from {low} to {high}."),
                    (least, most),
                )
            else:
                message, bounds = (
                    _("The {name} of {id} is {value}, while its neighbours have {low} to {high}."),
                    (low[number], high[number]),
                )
            yield Problem(
                message.format(name=name, id=pipe.id, value=shown(value), low=shown(bounds[0]), high=shown(bounds[1])),
                suggestion=_("Check the value, and that it is meant for this friction formula."),
                field=key,
                elements=[pipe],
                cause=(key, round(math.log2(value))) if is_outside[number] else None,
            )
