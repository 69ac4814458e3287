from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import ALTERNATIVES, Row
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing


@validator("conflicting_keys")
def conflicting_keys(document: Document) -> Iterator[Problem]:
    """A pipe has more than one law of friction, or a pump has both a curve and a power.

    ## Why
    The two would give different answers, and to pick one would be a guess. A pipe's own law replaces the one under
    `[defaults.pipe]`; a scenario's `set` can change the coefficient but not the law.

    ## Example
    ```toml
    [fluid]
    density = 998

    [[pipes]]
    id = "Main"
    from = "P1"
    to = "J1"
    diameter = "50 mm"
    resistance = 1.6e9
    length = "20 m"
    hazen_williams = 130
    ```

    ## Fix
    ```toml
    [fluid]
    density = 998

    [[pipes]]
    id = "Main"
    from = "P1"
    to = "J1"
    diameter = "50 mm"
    length = "20 m"
    hazen_williams = 130
    ```
    """
    return document.examine(_conflicts, "pipe", "inline_pump")


def _conflicts(link: Row) -> Iterator[Problem]:
    for group in ALTERNATIVES:
        if len(link.values.keys() & group) > 1:
            stated = [key for key in link.values if key in group]
            message = _("'{name}' has keys that exclude each other: {keys}.").format(
                name=link.name, keys=listing(stated)
            )
            yield Problem(message, link.path_of(stated[-1]), _("Keep one of them."), {"keys": stated})
