from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _
from fluidgraph_core.misfits import BadChoice
from fluidgraph_core.phrases import listing
from fluidgraph_core.suggestions import Names, misnamed


@validator("invalid_choice")
def invalid_choice(document: Document) -> Iterator[Problem]:
    """A keyword is not one of those that its key takes. Letter case does not matter.

    ## Why
    An element of an unknown type or state cannot be modelled.

    ## Example
    ```toml
    [[nodes]]
    id = "J1"
    type = "juncton"
    ```

    ## Fix
    ```toml
    [[nodes]]
    id = "J1"
    type = "Junction"
    ```
    """
    for misfit in document.misfits(BadChoice):
        yield misnamed(
            _("{key} cannot be {value}.").format(key=misfit.name, value=misfit.shown),
            misfit.path,
            _("Choose one of: {names}.").format(names=listing(misfit.choices, 20)),
            name=misfit.value,
            known=Names(misfit.choices, likeness=0.7),
        )
