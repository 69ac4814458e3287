from collections.abc import Iterator, Mapping

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _
from fluidgraph_core.misfits import Misfit, UnknownTable
from fluidgraph_core.phrases import listing
from fluidgraph_core.schema import SINGLE_TABLES
from fluidgraph_core.suggestions import did_you_mean


@validator("unknown_table")
def unknown_table(document: Document) -> Iterator[Problem]:
    """The file has a table, or an .inp section, that no network file takes.

    ## Why
    A table that is passed over takes its elements or settings with it, and the result would not say so.

    ## Example
    ```toml
    [[scenario]]
    id = "valve_out"
    failed = ["V1"]
    ```
    ```toml
    [defaults.pipes]
    repair_time = "8 h"
    ```

    ## Fix
    ```toml
    [defaults.pipe]
    repair_time = "8 h"

    [[scenarios]]
    id = "valve_out"
    failed = ["V1"]
    ```
    """
    for misfit in document.misfits(UnknownTable):
        if isinstance(misfit.value, Mapping | list):
            message = _("'{name}' is not a table of a network file.")
        else:
            message = _("'{name}' stands outside any table that takes it.")
        yield Problem(
            message.format(name=misfit.name), misfit.path, _advice(misfit, document), {"nearest": misfit.meant}
        )


def _advice(misfit: Misfit, document: Document) -> str:
    for table in SINGLE_TABLES:
        if len(misfit.path) == 1 and misfit.name in document.schema.keys(table):
            return _("Put it under [{table}].").format(table=table)
    if misfit.meant:
        return did_you_mean([misfit.meant])
    if len(misfit.path) > 1:
        return _("Write [defaults.<type>] with one of: {names}.").format(names=listing(list(misfit.known), 20))
    return _("The tables are: {names}.").format(names=listing(list(misfit.known), 20))
