from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import may_hold
from fluidgraph_core.language import _
from fluidgraph_core.model import BASE
from fluidgraph_core.suggestions import Names
from fluidgraph_plugins.advice import misnamed


@validator("unknown_scenario")
def unknown_scenario(document: Document) -> Iterator[Problem]:
    """`extends`, or `--scenario`, names a scenario that the file does not define.

    ## Why
    Its failures and changes would be left out.

    ## Example
    ```toml
    scenarios = [{ id = "summer" }, { id = "summer_outage", extends = "sumer", failed = ["V1"] }]
    ```

    ## Fix
    ```toml
    scenarios = [{ id = "summer" }, { id = "summer_outage", extends = "summer", failed = ["V1"] }]
    ```
    """
    defined = {BASE, *document.references.scenarios}
    names = Names(defined)
    for scenario in document.rows["scenarios"]:
        parent = scenario.values.get("extends", BASE)
        if parent not in defined and not may_hold(document, parent, "scenarios"):
            message = _("The network has no scenario '{id}'.").format(id=parent)
            yield misnamed(
                message, scenario.path_of("extends"), name=parent, known=names, listed_as="available_scenarios"
            )
