from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing


@validator("extends_cycle")
def extends_cycle(document: Document) -> Iterator[Problem]:
    """Scenarios extend each other in a circle.

    ## Why
    There is no first one, so it is undefined which overrides which.

    ## Example
    ```toml
    scenarios = [{ id = "day", extends = "night" }, { id = "night", extends = "day" }]
    ```

    ## Fix
    ```toml
    scenarios = [{ id = "day" }, { id = "night", extends = "day" }]
    ```
    """
    unvisited = dict(document.references.scenarios)
    for start in document.rows["scenarios"]:
        lineage, name = [], start.id
        while name in unvisited:
            lineage.append(name)
            name = unvisited.pop(name).values.get("extends")
        if name in lineage:
            cycle = lineage[lineage.index(name) :]
            yield Problem(
                _("These scenarios extend each other in a circle: {names}.").format(names=listing(cycle)),
                document.references.scenarios[name].path_of("extends"),
                _("Delete 'extends' from the one that the others build on."),
                {"cycle": cycle[:100]},
            )
