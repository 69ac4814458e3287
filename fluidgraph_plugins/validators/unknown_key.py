from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _
from fluidgraph_core.misfits import Misfit, UnknownKey
from fluidgraph_core.phrases import listing
from fluidgraph_core.schema import TABLE_OF_TYPE
from fluidgraph_core.suggestions import did_you_mean, with_cause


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
    misfits = document.misfits(UnknownKey)
    written = {row.path: row.raw for rows in document.rows.values() for row in rows} if misfits else {}
    for misfit in misfits:
        meant = None if misfit.meant in written.get(misfit.path[:-1], ()) else misfit.meant  # a `name` beside its `id`
        if (alike := (misfit.name, meant, id(misfit.known))) not in advice:
            advice[alike] = _advice(document, misfit, meant)
        message = _("'{key}' is not a key that can stand here.").format(key=misfit.name)
        yield Problem(message, misfit.path, advice[alike], {"nearest": meant})


def _advice(document: Document, misfit: Misfit, meant: str | None) -> str:
    if meant:
        return with_cause(did_you_mean([meant]), misfit.name)
    if "id" in misfit.known and misfit.name != "type" and misfit.path[0] in TABLE_OF_TYPE.values():
        keys = document.schema.keys
        if types := [kind for kind, table in TABLE_OF_TYPE.items() if misfit.name in keys(table, kind)]:
            return _("It belongs to elements of type: {names}.").format(names=listing(types, 20))
    return _("The keys here are: {names}.").format(names=listing(list(misfit.known), 30))
