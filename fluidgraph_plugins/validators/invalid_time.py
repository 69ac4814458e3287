from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("invalid_time")
def invalid_time(document: Document) -> Iterable[Problem]:
    """`--at`, `--from`, `--until` or `--for` is not a usable time, or they do not fit together.

    ## Why
    A time is `22:00` from the start of the run, `10pm` on its clock, or `peak`. A duration has its unit, as in `8h`.
    A bare number could be hours or seconds, so only the library takes one, as seconds.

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
