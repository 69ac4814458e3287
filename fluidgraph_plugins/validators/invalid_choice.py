from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import BadChoice, bad_values_of
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.suggestions import Names
from fluidgraph_plugins.advice import misnamed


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
    for bad_value in bad_values_of(document, BadChoice):
        yield misnamed(
            _("{key} cannot be {value}.").format(key=bad_value.name, value=bad_value.shown),
            bad_value.path,
            _("Choose one of: {names}.").format(names=listing(bad_value.choices, 20)),
            name=bad_value.value,
            known=Names(bad_value.choices, likeness=0.7),
        )
