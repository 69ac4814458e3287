from collections.abc import Iterator, Mapping

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.diagnostics import Edit
from fluidgraph_core.document import SINGLE_TABLES
from fluidgraph_core.interpreter import BadValue, UnknownTable, bad_values_of
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.suggestions import did_you_mean
from fluidgraph_plugins.advice import is_sure_respelling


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
    for bad_value in bad_values_of(document, UnknownTable):
        if isinstance(bad_value.value, Mapping | list):
            message = _("'{name}' is not a table of a network file.")
        else:
            message = _("'{name}' stands outside any table that takes it.")
        is_sure = is_sure_respelling(bad_value.name, bad_value.known)
        yield Problem(
            message.format(name=bad_value.name),
            bad_value.path,
            _advice(bad_value, document),
            {"nearest": bad_value.meant},
            edit=Edit(bad_value.name, bad_value.meant, is_sure) if bad_value.meant else None,
        )


def _advice(bad_value: BadValue, document: Document) -> str:
    for table in SINGLE_TABLES:
        if len(bad_value.path) == 1 and bad_value.name in document.schema.keys(table):
            return _("Put it under [{table}].").format(table=table)
    if bad_value.meant:
        return did_you_mean([bad_value.meant])
    if len(bad_value.path) > 1:
        return _("Write [defaults.<type>] with one of: {names}.").format(names=listing(list(bad_value.known), 20))
    return _("The tables are: {names}.").format(names=listing(list(bad_value.known), 20))
