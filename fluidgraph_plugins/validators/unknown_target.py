from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import TYPES
from fluidgraph_core.interpreter import may_hold, targets
from fluidgraph_core.language import N_, _
from fluidgraph_core.suggestions import Names
from fluidgraph_plugins.advice import misnamed

_SET_ADVICE = N_('Write set.<id>.<key> for a node or a link. Quote the id alone if it has a dot: set."J.1".demand.')


@validator("unknown_target")
def unknown_target(document: Document) -> Iterator[Problem]:
    """A scenario, or `--fail`, names an element that does not exist or that cannot fail.

    ## Why
    The scenario would be analysed with nothing wrong in it, and look harmless. Only links and sources can fail, close
    or open.

    ## Example
    ```toml
    [[scenarios]]
    id = "valve_out"
    failed = ["v1"]
    ```
    ```toml
    [[scenarios]]
    id = "junction_out"
    failed = ["J1"]
    ```

    ## Fix
    ```toml
    [[scenarios]]
    id = "valve_out"
    failed = ["V1"]
    ```
    """
    references = document.references
    names = Names([*references.links, *references.nodes])
    for scenario in document.rows["scenarios"]:
        for key, reference, path in targets(scenario):
            matches, context = references.matches(reference), {"referenced": reference}
            if not matches and not may_hold(document, reference, *TYPES):
                message = _("The network has no element '{id}'.").format(id=reference)
                advice = _(_SET_ADVICE) if key == "set" else None
                yield misnamed(message, path, advice, context, name=reference, known=names)
            elif key != "set" and len(matches) == 1 and matches[0].type in ("junction", "load"):
                message = _("'{id}' is neither a link nor a source, so it cannot fail, close or open.")
                yield Problem(message.format(id=reference), path, _("Name the link that leads to it."), context)
