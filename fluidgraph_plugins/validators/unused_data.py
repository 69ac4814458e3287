from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("unused_data", "warning")
def unused_data(document: Document) -> Iterable[Problem]:
    """A row of a `--data` table matches no element, a sheet has no header, or a column looks like a misspelt key.

    ## Why
    The customers or the rates that it holds are then missing from every result.

    ## Example
    ```python
    from pathlib import Path
    from tempfile import mkdtemp

    table = Path(mkdtemp(), "customers.csv")
    table.write_text("node,critical\\nHospitall,yes")
    load("examples/town.inp", data=[table])
    ```

    ## Fix
    ```python
    from pathlib import Path
    from tempfile import mkdtemp

    table = Path(mkdtemp(), "customers.csv")
    table.write_text("node,critical\\nHospital,yes")
    load("examples/town.inp", data=[table])
    ```
    """
    return ()  # reported while the table is read
