from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _


@validator("invalid_pattern")
def invalid_pattern(document: Document) -> Iterator[Problem]:
    """A pattern has no factors, or gives a pump a negative or absurd speed.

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
    pumps = {pump.values["pattern"]: pump for pump in document.elements("inline_pump") if "pattern" in pump.values}
    speed = document.schema.keys("inline_pumps")["speed"]
    for pattern in document.rows["patterns"]:
        if pattern.values.get("factors") == ():
            message = _("Pattern '{name}' has no factors.").format(name=pattern.name)
            yield Problem(message, pattern.path_of("factors"), _("List one factor for each period."))
        for period, factor in enumerate(pattern.values.get("factors", ()) if pattern.id in pumps else ()):
            if not speed.admits(factor):
                message = _("Pattern '{name}' gives pump '{pump}' a speed that it cannot have.")
                advice = _("A pump's factors are 0, or lie between {least:g} and {most:g}.")
                yield Problem(
                    message.format(name=pattern.name, pump=pumps[pattern.id].name),
                    (*pattern.path, "factors", period),
                    advice.format(least=speed.least, most=speed.most),
                )
