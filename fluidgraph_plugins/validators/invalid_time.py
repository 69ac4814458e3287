from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("invalid_time")
def invalid_time(document: Document) -> Iterable[Problem]:
    """`--at`, or `at=` in the library, is not a time.

    ## Why
    It picks the period whose demands apply: `HH:MM` from the start, `peak` or, in the library, a number of seconds.

    ## Example
    ```python
    load("examples/town.inp", at="morning")
    ```

    ## Fix
    ```python
    load("examples/town.inp", at="07:00")
    ```
    """
    return ()  # the engine reports it
