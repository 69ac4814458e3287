from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import OPTION, loads_of
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing


@validator("max_pressure_below_minimum")
def max_pressure_below_minimum(document: Document) -> Iterator[Problem]:
    """A load's `max_pressure` is under its `min_pressure`.

    ## Why
    No pressure would pass. Usually the two are swapped, or one lacks its unit.

    ## Example
    ```toml
    defaults.load.max_pressure = "80 kPa"
    ```

    ## Fix
    ```toml
    defaults.load.max_pressure = "800 kPa"
    ```
    """
    by_place: dict[tuple[str | int, ...], list[str]] = {}
    for load in loads_of(document):
        if "max_pressure" in load.values and load.values["max_pressure"] < load.values.get("min_pressure", 0.0):
            by_place.setdefault(load.path_of("max_pressure"), []).append(load.name)
    for path, names in by_place.items():
        message = _("The maximum pressure is under the minimum at {names}.").format(names=listing(names))
        advice = _("Check both pass marks, and the units of each.")
        yield Problem(message, () if path == OPTION else path, advice, {"loads": names[:100]}, "max_pressure")
