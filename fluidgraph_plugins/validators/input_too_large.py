from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("input_too_large")
def input_too_large(document: Document) -> Iterable[Problem]:
    """The file is larger than 500 MB, or nests tables and arrays more than 32 levels deep.

    ## Why
    The limits leave room for about five million elements. A file past them is refused at once, before it can use up
    the computer's memory.

    ## Example
    ```python
    load_text("nodes = " + "[" * 40 + "]" * 40)
    ```

    ## Fix
    ```python
    load("examples/example.toml")
    ```
    """
    return ()  # reported while the file is read
