from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import TYPES, Row
from fluidgraph_core.interpreter import examine, may_hold
from fluidgraph_core.language import _
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.suggestions import Names
from fluidgraph_plugins.advice import misnamed


@validator("invalid_standby")
def invalid_standby(document: Document) -> Iterator[Problem]:
    """`standby_for` names something unknown, something that cannot fail, or the standby itself.

    ## Why
    The standby would never start, and the duty that was meant would be left uncovered. A duty is a link or a source.

    ## Example
    ```toml
    valves = [{ id = "V2", from = "J1", to = "L1", resistance = 5e8, state = "closed", standby_for = ["V01"] }]
    ```
    ```toml
    valves = [{ id = "V2", from = "J1", to = "L1", resistance = 5e8, state = "closed", standby_for = ["V2"] }]
    ```

    ## Fix
    ```toml
    valves = [{ id = "V2", from = "J1", to = "L1", resistance = 5e8, state = "closed", standby_for = ["V1"] }]
    ```
    """
    standbys = [
        row
        for row in document.elements("inline_pump", "exchanger", *TYPES["valves"], *sorted(SOURCE_TYPES))
        if "standby_for" in row.values
    ]
    if standbys:
        known = Names(row.name for row in (*document.links, *document.elements(*SOURCE_TYPES)))
        yield from examine(standbys, lambda standby: _problems(document, standby, known))


def _problems(document: Document, standby: Row, known: Names) -> Iterator[Problem]:
    for index, name in enumerate(standby.values["standby_for"]):
        path, duties = (*standby.path_of("standby_for"), index), document.references.matches(name)
        names = {"standby": standby.name, "id": name}
        if not duties:
            if not may_hold(document, name, *TYPES):
                message = _("'{standby}' stands by for '{id}', which the file does not define.").format_map(names)
                yield misnamed(message, path, None, {"referenced": name}, name=name, known=known)
        elif len(duties) > 1:
            message = _("'{id}' is both a link and a node.").format_map(names)
            yield Problem(message, path, _("Write link:{id} or node:{id}.").format_map(names))
        elif (duties[0].id, duties[0].type) == (standby.id, standby.type):
            message = _("'{standby}' stands by for itself.").format_map(names)
            yield Problem(message, path, _("Name the duty that it replaces."))
        elif duties[0].type in ("junction", "load"):
            message = _("'{standby}' stands by for '{id}', which is neither a link nor a source.").format_map(names)
            yield Problem(message, path, _("Name the duty that it replaces."))
