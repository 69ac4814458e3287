from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import ALTERNATIVES, LINK_TABLES, TYPES, Row
from fluidgraph_core.interpreter import examine_keys
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing


@validator("conflicting_keys")
def conflicting_keys(document: Document) -> Iterator[Problem]:
    """A link states its loss in more than one way, or a pump its head or its speed.

    ## Why
    The two would give different answers, and to pick one would be a guess. A link takes one of `resistance`, `kv`,
    `cv`, `design_drop` and a friction formula's coefficient. A `kv` or `cv` is the whole loss, so no `minor_loss` goes
    with it. A pump takes a `curve` or a `power`, and with `holds` no `speed` or `pattern`.

    A link's own key replaces the one under `[defaults]`; a scenario's `set` can change the value but not the key.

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
    ```toml
    fluid.density = 998
    valves = [{ id = "V1", from = "J1", to = "L1", kv = 25, cv = 29 }]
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
    return examine_keys(document, _conflicts, *(kind for table in LINK_TABLES for kind in TYPES[table]))


def _conflicts(link: Row) -> Iterator[Problem]:
    for group in ALTERNATIVES:
        if len(link.values.keys() & group) > 1:
            stated = [key for key in link.values if key in group]
            message = _("'{name}' has keys that exclude each other: {keys}.").format(
                name=link.name, keys=listing(stated)
            )
            yield Problem(message, link.path_of(stated[-1]), _("Keep one of them."), {"keys": stated})
