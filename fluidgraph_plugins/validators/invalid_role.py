from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import Row
from fluidgraph_core.interpreter import examine
from fluidgraph_core.language import _


@validator("invalid_role")
def invalid_role(document: Document) -> Iterator[Problem]:
    """An exchanger has a key that does not go with its role, or a scenario changes its role.

    ## Why
    A plant unit is no load, so nothing would judge its `min_flow`. A load cannot stand by, since it would count as out
    of service while it waits. All scenarios share one list of loads, so that their results can be compared.

    ## Example
    ```toml
    [[exchangers]]
    id = "Chiller"
    role = "plant"
    from = "J1"
    to = "L1"
    required_flow = "2 L/s"
    min_flow = "1 L/s"
    design_drop = "10 kPa"
    ```

    ## Fix
    ```toml
    [[exchangers]]
    id = "Chiller"
    role = "plant"
    from = "J1"
    to = "L1"
    required_flow = "2 L/s"
    design_drop = "10 kPa"
    ```
    """
    return examine(document.elements("exchanger"), _problems)


def _problems(exchanger: Row) -> Iterator[Problem]:
    role, name = exchanger.values.get("role", "load"), exchanger.name
    if "role" in exchanger.faulty:
        return
    if exchanger.parent and role != exchanger.parent.values.get("role", "load"):
        message = _("{key} cannot be set here.").format(key="role")
        yield Problem(message, exchanger.path_of("role"), _("State it in each element's own row."))
    elif role == "plant" and "min_flow" in exchanger.raw:
        message = _("'{name}' is a plant unit, which has no pass mark.").format(name=name)
        yield Problem(message, exchanger.path_of("min_flow"), _("Delete min_flow."))
    elif role == "load" and exchanger.values.get("standby_for"):
        message = _("'{name}' is a load, which cannot stand by.").format(name=name)
        yield Problem(message, exchanger.path_of("standby_for"), _('Give a chiller or a boiler role = "plant".'))
