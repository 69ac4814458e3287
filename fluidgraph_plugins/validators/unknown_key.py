from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.diagnostics import Edit
from fluidgraph_core.document import TABLE_OF_TYPE
from fluidgraph_core.interpreter import BadValue, UnknownKey, bad_values_of
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.suggestions import did_you_mean
from fluidgraph_plugins.advice import is_sure_respelling, with_cause


@validator("unknown_key")
def unknown_key(document: Document) -> Iterator[Problem]:
    """A key is misspelt, or belongs to another type of element.

    ## Why
    A misspelt key that is passed over leaves a threshold or a closed valve out of the analysis. A plugin can own
    further keys; they are known while it is installed.

    ## Example
    ```toml
    [[pipes]]
    id = "Main"
    from = "P1"
    to = "J1"
    resistance = 1.6e9
    diamter = "50 mm"
    ```

    ## Fix
    ```toml
    [[pipes]]
    id = "Main"
    from = "P1"
    to = "J1"
    resistance = 1.6e9
    diameter = "50 mm"
    ```
    """
    advice: dict[tuple[str, str | None, int], str] = {}
    bad_values = bad_values_of(document, UnknownKey)
    written = {row.path: row.raw for rows in document.rows.values() for row in rows} if bad_values else {}
    for bad_value in bad_values:
        is_stated = bad_value.meant in written.get(bad_value.path[:-1], ())  # as with a `name` beside its `id`
        meant = None if is_stated else bad_value.meant
        if (alike := (bad_value.name, meant, id(bad_value.known))) not in advice:
            advice[alike] = _advice(document, bad_value, meant)
        message = _("'{key}' is not a key that can stand here.").format(key=bad_value.name)
        yield Problem(
            message,
            bad_value.path,
            advice[alike],
            {"nearest": meant},
            edit=Edit(bad_value.name, meant, is_sure_respelling(bad_value.name, bad_value.known)) if meant else None,
        )


def _advice(document: Document, bad_value: BadValue, meant: str | None) -> str:
    if meant:
        return with_cause(did_you_mean([meant]), bad_value.name)
    if "id" in bad_value.known and bad_value.name != "type" and bad_value.path[0] in TABLE_OF_TYPE.values():
        keys = document.schema.keys
        if types := [kind for kind, table in TABLE_OF_TYPE.items() if bad_value.name in keys(table, kind)]:
            return _("It belongs to elements of type: {names}.").format(names=listing(types, 20))
    return _("The keys here are: {names}.").format(names=listing(list(bad_value.known), 30))
