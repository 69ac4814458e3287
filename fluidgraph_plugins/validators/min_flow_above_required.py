from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import Row
from fluidgraph_core.interpreter import examine
from fluidgraph_core.language import _
from fluidgraph_core.units import litres_per_second


@validator("min_flow_above_required", "warning")
def min_flow_above_required(document: Document) -> Iterator[Problem]:
    """A load's `min_flow` is above its `required_flow`.

    ## Why
    A load never gets more than it asks for, so this one is `LOW_FLOW` even in a sound network. An exchanger
    would fail at its design flow.

    ## Example
    ```toml
    [[scenarios]]
    id = "night"
    set.L1.required_flow = "1 L/s"  # its min_flow is 1.5 L/s
    ```

    ## Fix
    ```toml
    [[scenarios]]
    id = "night"
    set.L1 = { required_flow = "1 L/s", min_flow = "0.8 L/s" }
    ```
    """
    return examine(document.elements("load", "junction", "exchanger"), _unreachable_mark)


def _unreachable_mark(load: Row) -> Iterator[Problem]:
    required, least = load.values.get("required_flow"), load.values.get("min_flow")
    if load.values.get("role") != "plant" and required and least and least > required * (1 + 1e-9):
        message = _("'{name}' asks for {required} but must get {least} to pass.").format(
            name=load.name, required=litres_per_second(required), least=litres_per_second(least)
        )
        advice = _("min_flow is the pass mark, and should not be above required_flow, which is the demand.")
        yield Problem(message, load.path_of("min_flow"), advice, field="min_flow")
