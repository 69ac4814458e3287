from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.advice import with_cause


@validator("unknown_solver")
def unknown_solver(document: Document) -> Iterator[Problem]:
    """`[network] solver`, or `--solver`, names a solver that no plugin provides.

    ## Why
    To use another solver in silence would hide a missing plugin.

    ## Example
    ```toml
    [network]
    solver = "newton"
    ```

    ## Fix
    ```toml
    [network]
    solver = "auto"
    ```
    """
    name, known = document.options.get("solver", "auto"), ["auto", *document.offered["solvers"]]
    if name not in known and name.lower() not in known:
        message = _("No plugin provides the solver '{name}'.").format(name=name)
        advice = _("Choose one of: {names}.").format(names=listing(known, 20))
        yield Problem(message, ("network", "solver"), with_cause(advice, name), {"available": known})
