from collections.abc import Iterable

from fluidgraph_core import Document, Problem, validator


@validator("invalid_import")
def invalid_import(document: Document) -> Iterable[Problem]:
    """`[network] import` names something other than one .inp file, or a row changes an element that it lacks.

    ## Why
    A TOML file adds thresholds and scenarios to one EPANET file, which it names relative to itself. It cannot import
    TOML, so imports never form a chain or a cycle.

    ## Example
    ```python
    load_text("network.import = 'examples/example.toml'")
    ```
    ```toml
    # A whole file
    network.import = "examples/town.inp"
    nodes = [{ id = "Hospitall", min_pressure = "30 m" }]
    ```

    ## Fix
    ```python
    load_text("network.import = 'examples/town.inp'")
    ```
    """
    return ()  # reported while the file is read
