from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("changed_friction_law", "warning")
def changed_friction_law(document: Document) -> Iterable[Problem]:
    """A `--data` table gives pipes the coefficient of another law of friction than the network file does.

    ## Why
    An export from a GIS often has a column `roughness` that was never meant for the model. It would turn a calibrated
    Hazen-Williams pipe into a Darcy-Weisbach one. Under another heading the column is only carried along.

    ## Example
    ```python
    from pathlib import Path
    from tempfile import mkdtemp

    table = Path(mkdtemp(), "pipes.csv")
    table.write_text("pipe,roughness (mm)\\nRisingMain,0.1")
    load("examples/town.inp", data=[table])
    ```

    ## Fix
    ```python
    from pathlib import Path
    from tempfile import mkdtemp

    table = Path(mkdtemp(), "pipes.csv")
    table.write_text("pipe,surveyed wall (mm)\\nRisingMain,0.1")
    load("examples/town.inp", data=[table])
    ```
    """
    return ()  # reported while the table is read
