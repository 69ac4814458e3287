from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("unreadable_file")
def unreadable_file(document: Document) -> Iterable[Problem]:
    """The file is missing, empty, a folder, or not text in the expected encoding.

    ## Why
    TOML is always UTF-8. An .inp file is UTF-8 unless `--encoding` names another encoding. None is guessed, since a
    wrong guess would change ids without a word.

    ## Example
    ```python
    load("examples")
    ```

    ## Fix
    ```python
    load("examples/example.toml")
    ```
    """
    return ()  # reported while the file is read
