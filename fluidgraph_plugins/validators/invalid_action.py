from collections.abc import Iterator

from fluidgraph_core import Document, InputError, Problem, validator
from fluidgraph_plugins.clock import check_time, offset_of
from fluidgraph_plugins.outages.actions import parse_action


@validator("invalid_action", "error")
def invalid_action(document: Document) -> Iterator[Problem]:
    """A timed action cannot be read, can have no effect, or contradicts another.

    ## Why
    An action is a time, then `open`, `close`, `fail`, `restore` or `set`, and an element. A file is checked for that
    form. A study checks the rest, since it depends on the outage: an action on something that is out of service, one
    that comes when the run has ended, and two on one element at one time are refused under this code too.

    ## Example
    ```toml
    [[scenarios]]
    id = "late_closure"
    actions = ["close V1"]
    ```

    ## Fix
    ```toml
    [[scenarios]]
    id = "late_closure"
    actions = ["+45min close V1"]
    ```
    """
    for scenario in document.rows["scenarios"]:
        for place, text in enumerate(scenario.values.get("actions") or ()):
            try:
                action = parse_action(text)
                (offset_of if action.is_relative else check_time)(action.time, "action")
            except InputError as error:
                first = error.errors[0]
                yield Problem(first.message, (*scenario.path, "actions", place), first.suggestion or "")
