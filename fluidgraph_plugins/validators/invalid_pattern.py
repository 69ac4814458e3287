from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _
from fluidgraph_core.row import Row


@validator("invalid_pattern")
def invalid_pattern(document: Document) -> Iterator[Problem]:
    """A pattern has no factors, or gives a pump a negative speed.

    ## Why
    Some period would have no value, or one that a pump cannot take.

    ## Example
    ```toml
    patterns = [{ id = "daily", factors = [] }]
    ```

    ## Fix
    ```toml
    patterns = [{ id = "daily", factors = [0.5, 1.5] }]
    ```
    """
    speeds = {pump.values["pattern"]: pump for pump in document.elements("inline_pump") if "pattern" in pump.values}
    for pattern in document.rows["patterns"]:
        factors = pattern.values.get("factors")
        if factors == ():
            message = _("Pattern '{name}' has no factors.").format(name=pattern.name)
            yield Problem(message, pattern.path_of("factors"), _("List one factor for each period."))
        elif factors and pattern.id in speeds and min(factors) < 0:
            yield _negative_speed(pattern, speeds[pattern.id], factors.index(min(factors)))


def _negative_speed(pattern: Row, pump: Row, period: int) -> Problem:
    message = _("Pattern '{name}' gives pump '{pump}' a negative speed.").format(name=pattern.name, pump=pump.name)
    return Problem(message, (*pattern.path, "factors", period), _("A pump's factors must be 0 or greater."))
