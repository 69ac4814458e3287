from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import Names
from fluidgraph_plugins.advice import misnamed


@validator("unknown_plugin", "warning")
def unknown_plugin(document: Document) -> Iterator[Problem]:
    """The file has settings for a plugin that is not installed.

    ## Why
    The checks that the file's author relied on do not run here. To `--block` an unknown name is an error.

    ## Example
    ```toml
    [plugins.corrosion]
    max_age = 40
    ```

    ## Fix
    Install the plugin, or say that the file can do without:
    ```toml
    [network]
    ignore = ["unknown_plugin"]

    [plugins.corrosion]
    max_age = 40
    ```
    """
    known = document.schema.plugins
    for row in document.rows["plugins"]:
        if (name := str(row.path[1])) not in known and name not in document.offered["blocked"]:
            message = _("No installed plugin reads [plugins.{name}], so it has no effect.").format(name=name)
            yield misnamed(
                message, row.path, _("Install the plugin, or delete the table."), name=name, known=Names(known)
            )
