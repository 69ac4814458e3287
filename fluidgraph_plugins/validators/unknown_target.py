from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.document import TYPES, Row
from fluidgraph_core.interpreter import may_hold, targets
from fluidgraph_core.language import N_, _
from fluidgraph_core.model import REGULATOR_TYPES, STUCK_OPEN
from fluidgraph_core.suggestions import Names
from fluidgraph_plugins.advice import misnamed

_SET_ADVICE = N_('Write set.<id>.<key> for a node or a link. Quote the id alone if it has a dot: set."J.1".demand.')


@validator("unknown_target")
def unknown_target(document: Document) -> Iterator[Problem]:
    """A scenario, or `--fail`, names an element that does not exist or that cannot fail.

    ## Why
    The scenario would be analysed with nothing wrong in it, and look harmless. Only links and sources can fail, close
    or open. A group can only fail, and only a prv, psv, fcv or pbv can fail as `open:ID`.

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
    names = Names([*references.links, *references.nodes, *references.groups])
    for scenario in document.rows["scenarios"]:
        for key, reference, path in targets(scenario):
            matches, context = references.matches(reference), {"referenced": reference}
            if not matches and reference in references.groups:
                if key != "failed":
                    message = _("'{id}' is a group, which can only fail.").format(id=reference)
                    yield Problem(message, path, _("List it under 'failed', or name one of its members."), context)
            elif not matches and key == "failed" and reference.startswith(STUCK_OPEN):
                yield from _of_stuck_valve(document, scenario, reference.removeprefix(STUCK_OPEN), path)
            elif not matches and not may_hold(document, reference, *TYPES, "groups"):
                message = _("The network has no element '{id}'.").format(id=reference)
                advice = _(_SET_ADVICE) if key == "set" else None
                yield misnamed(message, path, advice, context, name=reference, known=names)
            elif key != "set" and len(matches) == 1 and matches[0].type in ("junction", "load"):
                message = _("'{id}' is neither a link nor a source, so it cannot fail, close or open.")
                yield Problem(message.format(id=reference), path, _("Name the link that leads to it."), context)


def _of_stuck_valve(document: Document, scenario: Row, name: str, path: KeyPath) -> Iterator[Problem]:
    valve, context = document.references.links.get(name), {"referenced": STUCK_OPEN + name}
    if valve is None and not may_hold(document, name, "valves"):
        known = Names(STUCK_OPEN + row.name for row in document.elements(*sorted(REGULATOR_TYPES)))
        message = _("The file defines no link '{id}'.").format(id=name)
        yield misnamed(message, path, None, context, name=STUCK_OPEN + name, known=known)
    elif valve and valve.type and valve.type not in REGULATOR_TYPES:
        message = _("'{id}' is no prv, psv, fcv or pbv, so it cannot stick open.").format(id=name)
        yield Problem(message, path, _("To open a closed link, list it under a scenario's 'opened'."), context)
    elif {name, f"link:{name}"} & {*scenario.values["failed"], *scenario.values.get("closed", ())}:
        message = _("'{id}' cannot be both shut and stuck open.").format(id=name)
        yield Problem(message, path, _("Keep one of them."), context)
