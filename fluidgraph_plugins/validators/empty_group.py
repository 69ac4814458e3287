from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import layout_is_known
from fluidgraph_core.language import _


@validator("empty_group", severity="warning")
def empty_group(document: Document) -> Iterator[Problem]:
    """A group has no members, and feeds nothing.

    ## Why
    Its failure changes nothing, so every study would call it harmless.

    ## Example
    ```toml
    groups = [{ id = "Board" }]
    ```

    ## Fix
    ```toml
    groups = [{ id = "Board", members = ["V1"] }]
    ```
    """
    groups = document.rows["groups"]
    if not (empty := [group for group in groups if not group.values.get("members") and not group.faulty]):
        return
    rows = (*document.elements(), *groups)
    feeding = {name for row in rows for name in row.values.get("fed_by", ())}
    if layout_is_known(document) and not any("fed_by" in row.faulty for row in rows):
        for group in (group for group in empty if group.id and group.id not in feeding):
            message = _("The group '{id}' has no members and feeds nothing, so its failure changes nothing.")
            advice = _("List its members, or name it in an element's 'fed_by' or in a table's 'group' column.")
            yield Problem(message.format(id=group.id), group.path, advice)
