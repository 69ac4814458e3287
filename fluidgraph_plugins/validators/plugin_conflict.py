from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _


@validator("plugin_conflict")
def plugin_conflict(document: Document) -> Iterator[Problem]:
    """Two plugins claim one name, or a plugin claims a key of the file that is not free.

    ## Why
    Which of them ran would depend on the order in which they were installed. Until one is blocked, a built-in keeps
    the name and no other plugin gets it. `--block PLUGIN:NAME` blocks the one name alone.

    ## Example
    ```python
    class Mine:
        @hookimpl
        def fluidgraph_validators(self):
            return [Validator("no_loads", "warning", lambda document: [])]

    Engine([Mine()]).load("examples/example.toml")
    ```

    ## Fix
    ```python
    class Mine:
        @hookimpl
        def fluidgraph_validators(self):
            return [Validator("no_loads", "warning", lambda document: [])]

    Engine([Mine()], block=["builtin:no_loads"]).load("examples/example.toml")
    ```
    """
    for key in document.schema.refused_keys:
        message = _("A plugin claims the key '{key}' of '{table}', which is not free.")
        advice = _("A plugin can add keys to the tables of nodes and links, or keep them in plugins.<name>.")
        yield Problem(message.format(key=key.name, table=key.table), (), advice, {"name": f"{key.table}.{key.name}"})
