from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("invalid_table")
def invalid_table(document: Document) -> Iterable[Problem]:
    """A `--data` table has no header, a heading has no unit, an element has two rows, or a cell could mean two things.

    ## Why
    A repair time of 8 could be hours or days, and 1,234 customers could be one or a thousand. Neither is guessed.

    ## Example
    ```python
    from pathlib import Path
    from tempfile import mkdtemp

    table = Path(mkdtemp(), "repairs.csv")
    table.write_text("pipe,repair_time\\nRisingMain,8")
    load("examples/town.inp", data=[table])
    ```

    ## Fix
    ```python
    from pathlib import Path
    from tempfile import mkdtemp

    table = Path(mkdtemp(), "repairs.csv")
    table.write_text("pipe,repair_time (h)\\nRisingMain,8")
    load("examples/town.inp", data=[table])
    ```
    """
    return ()  # reported while the table is read
