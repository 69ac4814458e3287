from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _


@validator("ineffective_action", "warning")
def ineffective_action(document: Document) -> Iterator[Problem]:
    """An action of a rule can never change its link.

    ## Why
    As in EPANET, a rule acts once on each link: of two actions under one THEN or ELSE, the first wins. To make a
    valve `active` does nothing either. A setting is what makes it regulate again.

    ## Example
    ```toml
    [[rules]]
    id = "night"
    when = [{ attribute = "clock_time", relation = ">=", value = "22:00" }]
    then = [{ link = "V1", state = "open" }, { link = "V1", state = "closed" }]
    ```

    ## Fix
    ```toml
    [[rules]]
    id = "night"
    when = [{ attribute = "clock_time", relation = ">=", value = "22:00" }]
    then = [{ link = "V1", state = "closed" }]
    ```
    """
    commanded = set()
    for action in document.rows["then"] + document.rows["else"]:
        if (link := action.values.get("link")) is None:
            continue
        if (action.path[:-1], link) in commanded:
            message = _("This action can never act, since an earlier one of the same rule acts on '{id}'.")
            yield Problem(message.format(id=link), action.path, _("Keep one of them."))
        elif action.values.get("state") == "active":
            message = _("Making '{id}' active changes nothing, as in EPANET.").format(id=link)
            yield Problem(message, action.path, _("To make a valve regulate again, give it its setting."))
        commanded.add((action.path[:-1], link))
