from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import FixedKey, bad_values_of
from fluidgraph_core.language import _


@validator("fixed_key")
def fixed_key(document: Document) -> Iterator[Problem]:
    """A scenario's `set`, or a default, gives `id`, `type`, `from` or `to`.

    ## Why
    These keys say which element a row is. All scenarios share one layout, so that their results can be compared.

    ## Example
    ```toml
    [[scenarios]]
    id = "direct"
    set.V1.from = "P1"
    ```

    ## Fix
    ```toml
    [[valves]]
    id = "Bypass"
    from = "P1"
    to = "L1"
    resistance = 5e8
    state = "closed"

    [[scenarios]]
    id = "direct"
    opened = ["Bypass"]
    closed = ["V1"]
    ```
    """
    for bad_value in bad_values_of(document, FixedKey):
        if bad_value.path[0] == "defaults":
            advice = _("State it in each element's own row.")
        else:
            advice = _("Add the other element to the network, closed, and list it under the scenario's 'opened'.")
        yield Problem(_("{key} cannot be set here.").format(key=bad_value.name), bad_value.path, advice)
