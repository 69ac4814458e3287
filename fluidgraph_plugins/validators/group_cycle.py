from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing


@validator("group_cycle")
def group_cycle(document: Document) -> Iterator[Problem]:
    """Groups contain or feed each other in a circle.

    ## Why
    It is then undefined which goes out with which. For two boards with a tie, let the same sources feed both.

    ## Example
    ```toml
    groups = [{ id = "Site", members = ["Room"] }, { id = "Room", members = ["V1", "Site"] }]
    ```
    ```toml
    groups = [{ id = "A", members = ["V1"], fed_by = ["B"] }, { id = "B", fed_by = ["A"] }]
    ```

    ## Fix
    ```toml
    groups = [{ id = "Site", members = ["Room"] }, { id = "Room", members = ["V1"] }]
    ```
    """
    groups = document.references.groups
    causes: dict[str, dict[str, KeyPath]] = {id: {} for id in groups}
    for id, group in groups.items():
        for key in ("members", "fed_by"):
            for index, other in enumerate(group.values.get(key, ())):
                if other in groups:
                    effect, cause = (other, id) if key == "members" else (id, other)
                    causes[effect][cause] = (*group.path, key, index)
    try:
        TopologicalSorter(causes).prepare()
    except CycleError as error:
        *cycle, first = error.args[1]
        yield Problem(
            _("These groups contain or feed each other in a circle: {names}.").format(names=listing(cycle)),
            causes[first][cycle[-1]],
            _("Take one of them out of the other's 'members' or 'fed_by'."),
            {"cycle": cycle[:100]},
        )
