from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _
from fluidgraph_core.model import BASE


@validator("reserved_id")
def reserved_id(document: Document) -> Iterator[Problem]:
    """A scenario is called `base`.

    ## Why
    In commands and in results, `base` names the network as written.

    ## Example
    ```toml
    [[scenarios]]
    id = "base"
    ```

    ## Fix
    ```toml
    [[scenarios]]
    id = "normal"
    ```
    """
    if scenario := document.references.scenarios.get(BASE):
        message = _("'{id}' names the network as written, so no scenario can have that id.").format(id=BASE)
        yield Problem(message, scenario.path_of("id"), _("Give the scenario another id, or delete it if it is empty."))
