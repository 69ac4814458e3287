from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import Row
from fluidgraph_core.interpreter import targets
from fluidgraph_core.language import _

_OPEN = ("open", "opened")


@validator("contradictory_scenario")
def contradictory_scenario(document: Document) -> Iterator[Problem]:
    """One scenario both opens an element and fails or closes it.

    ## Why
    It cannot be both. A scenario may overrule one that it `extends`, and an element may be both failed and closed.

    ## Example
    ```toml
    [[scenarios]]
    id = "works"
    closed = ["V1"]
    opened = ["V1"]
    ```

    ## Fix
    ```toml
    [[scenarios]]
    id = "works"
    closed = ["V1"]

    [[scenarios]]
    id = "works_done"
    extends = "works"
    opened = ["V1"]
    ```
    """
    for scenario in document.rows["scenarios"]:
        opens: dict[Row, bool] = {}
        for key, reference, path in targets(scenario):
            element = document.references.element(reference)
            state = scenario.values["set"].get(reference, {}).get("state") if key == "set" else key
            if element and state and opens.setdefault(element, state in _OPEN) != (state in _OPEN):
                message = _("Scenario '{name}' puts '{id}' both in and out of service.")
                advice = _("Keep one of the two, or move one to a scenario that extends this one.")
                yield Problem(message.format(name=scenario.name, id=reference), path, advice, {"referenced": reference})
