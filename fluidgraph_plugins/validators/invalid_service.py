from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import TYPES, Row
from fluidgraph_core.interpreter import loads_of, may_hold
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import Names
from fluidgraph_plugins.advice import misnamed


@validator("invalid_service")
def invalid_service(document: Document) -> Iterator[Problem]:
    """A service lists something that is no load, lists a load twice, or `needs` more loads than it has.

    ## Why
    It would count a spare that is not there, or never be served. `needs` is a whole number.

    ## Example
    ```toml
    services = [{ id = "Hall", loads = ["L01"], needs = 1 }]
    ```
    ```toml
    services = [{ id = "Hall", loads = ["L1", "J1"], needs = 1 }]
    ```
    ```toml
    services = [{ id = "Hall", loads = ["L1"], needs = 2 }]
    ```

    ## Fix
    ```toml
    services = [{ id = "Hall", loads = ["L1"], needs = 1 }]
    ```
    """
    if services := document.rows["services"]:
        coils = (row for row in document.elements("exchanger") if row.values.get("role") != "plant")
        loads = {(row.type, row.name) for row in (*loads_of(document), *coils)}
        known = Names(sorted({name for _type, name in loads}))
        for service in (service for service in services if "loads" in service.values):
            yield from _of_loads(document, service, loads, known)
            yield from _of_needs(service)


def _of_loads(document: Document, service: Row, loads: set[tuple[str | None, str]], known: Names) -> Iterator[Problem]:
    seen: set[Row] = set()
    for index, name in enumerate(service.values["loads"]):
        path, found = (*service.path, "loads", index), document.references.matches(name)
        names = {"service": service.name, "id": name}
        if not found:
            if not may_hold(document, name, *TYPES):
                message = _("The service '{service}' has the load '{id}', which the file does not define.")
                yield misnamed(message.format_map(names), path, None, {"referenced": name}, name=name, known=known)
        elif len(found) > 1:
            message = _("'{id}' is both a link and a node.").format_map(names)
            yield Problem(message, path, _("Write link:{id} or node:{id}.").format_map(names))
        elif found[0] in seen:
            message = _("The service '{service}' lists '{id}' twice.").format_map(names)
            yield Problem(message, path, _("Keep one of them."))
        elif found[0].type and not found[0].faulty and (found[0].type, found[0].name) not in loads:
            message = _("The service '{service}' lists '{id}', which is no load.").format_map(names)
            yield Problem(message, path, _("List nodes that draw water, and exchangers other than plant units."))
        seen.update(found)


def _of_needs(service: Row) -> Iterator[Problem]:
    count, needs = len(service.values["loads"]), service.values.get("needs", 1.0)
    if not count:
        message = _("The service '{service}' has no loads.").format(service=service.name)
        yield Problem(message, service.path_of("loads"), _("List them, or delete the service."))
    elif needs > count or needs % 1:
        message = _("The service '{service}' needs {needs:g} of its loads, and has {count}.")
        advice = _("State a whole number from 1 to {count}.").format(count=count)
        yield Problem(message.format(service=service.name, needs=needs, count=count), service.path_of("needs"), advice)
