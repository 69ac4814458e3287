from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _

_IMPORT = ("network", "import")


@validator("invalid_import")
def invalid_import(document: Document) -> Iterator[Problem]:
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
    # The reader reports a file's import. Plain data, which has no lines, passes through no reader.
    if "import" in document.options and document.locate(_IMPORT) is None:
        advice = _("Write the import in TOML, and pass that to load or load_text.")
        yield Problem(_("Plain data cannot import a file."), _IMPORT, advice)
