from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import OPTION, loads_of, option_fault
from fluidgraph_core.language import _
from fluidgraph_plugins.advice import PASS_MARKS


@validator("unused_option", "warning")
def unused_option(document: Document) -> Iterator[Problem]:
    """`--min-pressure` or `--max-pressure` has no effect, since every load states its own.

    ## Why
    A load's own pass mark wins over the option, which wins over `[defaults]` and an .inp file's REQUIRED PRESSURE.
    The loads were not judged against the value that was passed.

    ## Example
    ```python
    load("examples/example.toml", min_pressure="360 kPa")
    ```

    ## Fix
    ```python
    load("examples/example.toml")
    ```
    """
    for key in document.pass_marks:
        if option_fault(document, key) or not loads_of(document):
            continue
        as_written = (document.references.nodes.get(load.name, load) for load in loads_of(document))
        if all(load.path_of(key) != OPTION for load in as_written):
            message = _("The {mark} that was passed has no effect, since every load states its own.")
            advice = _("To try another pass mark, use a scenario with set.<id>.{key}.").format(key=key)
            yield Problem(message.format(mark=_(PASS_MARKS[key])), (), advice, field=key)
