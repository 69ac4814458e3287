from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _


@validator("pattern_overrides_control", "warning")
def pattern_overrides_control(document: Document) -> Iterator[Problem]:
    """A control or a rule acts on a pump whose speed follows a pattern.

    ## Why
    As in EPANET, the pattern sets the speed afresh at every step. It undoes a rule at once, and a timed control after
    one step, so a pump that was meant to stay off starts again.

    ## Example
    ```toml
    fluid.density = 998
    patterns = [{ id = "speeds", factors = [1, 1, 1, 1] }]
    inline_pumps = [{ id = "Booster", from = "J1", to = "L1", curve = [["2 L/s", "5 m"]], pattern = "speeds" }]
    controls = [{ link = "Booster", state = "closed", time = "2 h" }]
    ```

    ## Fix
    ```toml
    fluid.density = 998
    patterns = [{ id = "speeds", factors = [1, 1, 0, 0] }]
    inline_pumps = [{ id = "Booster", from = "J1", to = "L1", curve = [["2 L/s", "5 m"]], pattern = "speeds" }]
    ```
    """
    patterns = {pump.id: pump.values.get("pattern") for pump in document.rows["inline_pumps"]}
    for command in (row for table in ("controls", "then", "else") for row in document.rows[table]):
        if pattern := patterns.pop(pump := command.values.get("link"), None):
            message = _("Pattern '{pattern}' sets the speed of pump '{id}' at every step, and so overrides this.")
            advice = _("Write the pump's hours into the pattern, or take the pattern off the pump.")
            yield Problem(message.format(pattern=pattern, id=pump), command.path, advice)
