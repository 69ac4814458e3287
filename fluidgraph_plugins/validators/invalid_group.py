from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import TYPES, Row
from fluidgraph_core.interpreter import examine, may_hold
from fluidgraph_core.language import _
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.suggestions import Names
from fluidgraph_plugins.advice import misnamed


@validator("invalid_group")
def invalid_group(document: Document) -> Iterator[Problem]:
    """A group has a member that is unknown or cannot fail, or `fed_by` names something that is no group.

    ## Why
    The element that was meant would go on running when the group fails. A member is a link, a source or another group.

    ## Example
    ```toml
    groups = [{ id = "Board", members = ["V01"] }]
    ```
    ```toml
    groups = [{ id = "Board", members = ["J1"] }]
    ```
    ```toml
    groups = [{ id = "Board", members = ["V1"], fed_by = ["Mains"] }]
    ```

    ## Fix
    ```toml
    groups = [{ id = "Board", members = ["V1"], fed_by = ["Mains"] }, { id = "Mains" }]
    ```
    """
    groups = document.rows["groups"]
    if groups:
        known = Names(row.name for row in (*document.links, *document.elements(*SOURCE_TYPES), *groups))
        for group in groups:
            yield from _of_members(document, group, known)
    feeders = Names(document.references.groups)
    fed = [row for row in (*document.elements(), *groups) if "fed_by" in row.values]
    yield from examine(fed, lambda row: _of_feeders(document, row, feeders))


def _of_members(document: Document, group: Row, known: Names) -> Iterator[Problem]:
    for index, name in enumerate(group.values.get("members", ())):
        path, members = (*group.path, "members", index), document.references.matches(name)
        names = {"group": group.name, "id": name}
        if not members:
            if name not in document.references.groups and not may_hold(document, name, *TYPES, "groups"):
                message = _("The group '{group}' has the member '{id}', which the file does not define.")
                yield misnamed(message.format_map(names), path, None, {"referenced": name}, name=name, known=known)
        elif len(members) > 1:
            message = _("'{id}' is both a link and a node.").format_map(names)
            yield Problem(message, path, _("Write link:{id} or node:{id}.").format_map(names))
        elif members[0].type in ("junction", "load"):
            message = _("'{id}' is neither a link nor a source, so it cannot fail with '{group}'.").format_map(names)
            yield Problem(message, path, _("Name the link that leads to it."))


def _of_feeders(document: Document, row: Row, known: Names) -> Iterator[Problem]:
    for index, name in enumerate(row.values["fed_by"]):
        if name not in document.references.groups and not may_hold(document, name, "groups"):
            message = _("'{element}' is fed by '{id}', which is no group.").format(element=row.name, id=name)
            path, advice = (*row.path_of("fed_by"), index), _("Add it under [[groups]].")
            yield misnamed(message, path, advice, {"referenced": name}, name=name, known=known)
