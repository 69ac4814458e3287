from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing


@validator("not_applied", "warning")
def not_applied(document: Document) -> Iterator[Problem]:
    """An EPANET file holds options or rows that could change the hydraulics and are not applied.

    ## Why
    Emitters never draw water in, saved hydraulics are not used, and nothing after [END] is read. A converted file
    lists what it left behind under `[network] unapplied`.

    ## Example
    ```toml
    network.unapplied = ["BACKFLOW ALLOWED YES"]
    ```

    ## Fix
    ```toml
    network.unapplied = []
    ```
    """
    if unapplied := list(document.options.get("unapplied", ())):
        message = _("These parts of the EPANET file are not applied: {parts}.").format(parts=listing(unapplied))
        advice = _("Check that the results do not depend on them.")
        yield Problem(message, ("network", "unapplied"), advice, {"unapplied": unapplied})
