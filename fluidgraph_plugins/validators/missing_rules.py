from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing


@validator("missing_rules", "warning")
def missing_rules(document: Document) -> Iterator[Problem]:
    """The file was converted from an EPANET file without that file's rules.

    ## Why
    Version 0.1 of `convert` left [RULES] behind and listed them under `[network] unapplied`. Without them, pumps and
    valves do not switch as they should, so only time zero is right.

    ## Example
    ```toml
    network.unapplied = ["RULE night"]
    ```

    ## Fix
    ```toml
    [[rules]]
    id = "night"
    when = [{ attribute = "clock_time", relation = ">=", value = "22:00" }]
    then = [{ link = "V1", state = "closed" }]
    ```
    """
    if rules := [part for part in document.options.get("unapplied", ()) if part.upper().startswith("RULE")]:
        message = _("Results over time cannot be trusted: these rules of the EPANET file are missing: {names}.")
        advice = _("Convert the .inp file again, or add them as [[rules]] and delete them from this list.")
        yield Problem(message.format(names=listing(rules)), ("network", "unapplied"), advice, {"rules": rules})
