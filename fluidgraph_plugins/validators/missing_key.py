from collections.abc import Iterator

from fluidgraph_core import Document, Key, Problem, validator
from fluidgraph_core.document import Row
from fluidgraph_core.interpreter import examine, lacking
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing


@validator("missing_key")
def missing_key(document: Document) -> Iterator[Problem]:
    """A row lacks its id, its type, an end, or another key that is not a number.

    ## Why
    Nothing is inferred from a neighbour or filled in. A missing number is `invalid_numeric_range`.

    ## Example
    ```toml
    [[nodes]]
    id = "J1"
    ```
    ```toml
    [[inline_pumps]]
    id = "Booster"
    from = "J1"
    to = "L1"
    ```

    ## Fix
    ```toml
    [[nodes]]
    id = "J1"
    type = "junction"
    ```
    """
    for row, key in lacking(document):
        if key.form != "number":
            message = _("'{name}' has no {key}.").format(name=row.name, key=key.name)
            yield Problem(message, row.path, _advice(key), field=key.name)
    yield from examine(document.elements("inline_pump"), _pump_without_duty)


def _advice(key: Key) -> str:
    if key.choices:
        return _("Add {key} with one of: {names}.").format(key=key.name, names=listing(key.choices, 20))
    return _("Add the key '{key}'.").format(key=key.name)


def _pump_without_duty(pump: Row) -> Iterator[Problem]:
    if not pump.states("curve") and not pump.states("power"):
        message = _("Pump '{name}' has neither a curve nor a power.").format(name=pump.name)
        yield Problem(message, pump.path, _("Add curve = [[flow, head], ...], or power."), field="curve")
