from collections.abc import Iterator

from fluidgraph_core import Problem, Run, run_checker
from fluidgraph_core.language import _
from fluidgraph_plugins.inspection.zones import Zones


@run_checker("pump_never_used")
def pump_never_used(run: Run) -> Iterator[Problem]:
    """A pump never runs, and neither does any other between the same zones.

    ## Why
    Its control may never act, or it was left closed. The studies then leave out a supply that the network has. A pump
    that stands by beside one that runs is left alone, and a station makes one finding.

    ## Example
    ```inp
    [JUNCTIONS]
    A 20 4
    [RESERVOIRS]
    R 20
    [TANKS]
    T 60 3 0 6 10 0
    [PIPES]
    1 A T 300 150 120
    [PUMPS]
    P R A HEAD lift
    [CURVES]
    lift 10 45
    [STATUS]
    P CLOSED
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 20 4
    [RESERVOIRS]
    R 20
    [TANKS]
    T 60 3 0 6 10 0
    [PIPES]
    1 A T 300 150 120
    [PUMPS]
    P R A HEAD lift
    [CURVES]
    lift 10 45
    [OPTIONS]
    UNITS LPS
    ```
    """
    network, zones = run.network, run.network.derived(Zones)
    pumps = network.instant.links_by_type.get("inline_pump", ())
    running = {zones.sides(number) for number in pumps if run.is_on(number).any()}
    for number in pumps if run.is_complete else ():
        if zones.sides(number) not in running and not (pump := network.links[number]).standby_for:
            yield Problem(
                _("Pump {id} never runs.").format(id=pump.id),
                suggestion=_("Check its status, and the controls that should start it."),
                elements=[pump],
                cause=zones.sides(number),
            )
