from collections.abc import Iterator
from functools import partial

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.diagnostics import Deferred
from fluidgraph_core.document import Row, location_of
from fluidgraph_core.language import _
from fluidgraph_core.model import STUCK_OPEN


@validator("duplicate_id")
def duplicate_id(document: Document) -> Iterator[Problem]:
    """Two elements, groups, services, scenarios or patterns have the same id.

    ## Why
    A reference could mean either. Ids are unique across nodes and links, unless `[network] shared_ids = true` lets a
    node and a link share one, as an .inp file may. No group or service has that of an element.

    ## Example
    ```toml
    [[valves]]
    id = "J1"
    from = "J1"
    to = "L1"
    resistance = 5e8
    state = "closed"

    [[nodes]]
    id = "J1"
    type = "junction"
    ```

    ## Fix
    ```toml
    [[valves]]
    id = "V2"
    from = "J1"
    to = "L1"
    resistance = 5e8
    state = "closed"
    ```
    """
    apart = document.options.get("shared_ids") or "shared_ids" in document.rows["network"][0].faulty
    elements = [document.nodes, document.links] if apart else [document.nodes + document.links]
    named = [document.rows[table] for table in ("groups", "services")]
    for row in (row for rows in named for row in rows if row.id is not None):
        for element in document.references.matches(row.name.removeprefix(STUCK_OPEN))[:1]:
            yield Deferred("", (*row.path, "id"), finish=partial(_both_places, document, element, row))
    for rows in (*elements, *named, document.rows["patterns"], document.rows["scenarios"]):
        first: dict[str, Row] = {}
        for row in rows if len({row.values.get("id") for row in rows}) < len(rows) else ():
            if row.id is not None and first.setdefault(row.id, row) is not row:
                yield Deferred("", (*row.path, "id"), finish=partial(_both_places, document, first[row.id], row))


def _both_places(document: Document, first: Row, again: Row, problem: Problem) -> Problem:
    here, there, place = location_of(again.path), location_of(first.path), document.locate((*first.path, "id"))
    if place:
        message = _("The id '{id}' of {here} is also that of {there}, on line {line}.")
    else:
        message = _("The id '{id}' of {here} is also that of {there}.")
    line = place and place.line
    return Problem(
        message.format(id=again.id, here=here, there=there, line=line),
        problem.path,
        _("Rename or delete one of them."),
        {"id": again.id, "first_location": there, "first_line": line, "locations": [there, here]},
    )
