from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import Names
from fluidgraph_plugins.advice import misnamed


@validator("unknown_rule", "warning")
def unknown_rule(document: Document) -> Iterator[Problem]:
    """`[network] ignore` lists a code that is not a warning's.

    ## Why
    It hides nothing: errors cannot be ignored. In `--ignore` and `--select` such a code is an error.

    ## Example
    ```toml
    [network]
    ignore = ["no_load"]
    ```

    ## Fix
    ```toml
    [network]
    ignore = ["no_loads"]
    ```
    """
    warnings = document.offered["warnings"]
    names = Names(warnings, likeness=0.8)
    for index, code in enumerate(document.options.get("ignore", ())):
        if code not in warnings and code not in document.offered["blocked"]:
            message = _("'{name}' is not the code of a warning, so nothing is ignored.").format(name=code)
            advice = _("`fluidgraph rules` lists the warnings. Errors cannot be ignored.")
            yield misnamed(message, ("network", "ignore", index), advice, name=code, known=names)
