from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import targets
from fluidgraph_core.language import _


@validator("ambiguous_target")
def ambiguous_target(document: Document) -> Iterator[Problem]:
    """A scenario, or `--fail`, names an id that both a node and a link have.

    ## Why
    An .inp file may give a node and a link the same id. To fail the wrong one answers another question.

    ## Example
    ```toml
    network.shared_ids = true
    nodes = [{ id = "9", type = "pump", pressure = "4 bar", state = "closed" }]
    valves = [{ id = "9", from = "9", to = "J1", resistance = 5e8 }]
    scenarios = [{ id = "nine_out", failed = ["9"] }]
    ```

    ## Fix
    ```toml
    network.shared_ids = true
    nodes = [{ id = "9", type = "pump", pressure = "4 bar", state = "closed" }]
    valves = [{ id = "9", from = "9", to = "J1", resistance = 5e8 }]
    scenarios = [{ id = "nine_out", failed = ["link:9"] }]
    ```
    """
    for scenario in document.rows["scenarios"] if document.options.get("shared_ids") else ():
        for _key, reference, path in targets(scenario):
            if len(document.references.matches(reference)) > 1:
                message = _("'{id}' is both a link and a node.").format(id=reference)
                advice = _("Write link:{id} or node:{id}.").format(id=reference)
                yield Problem(message, path, advice, {"referenced": reference})
