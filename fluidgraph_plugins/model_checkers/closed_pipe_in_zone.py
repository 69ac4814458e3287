from collections import Counter
from collections.abc import Iterator

from fluidgraph_core import Network, Problem, model_checker
from fluidgraph_core.language import _
from fluidgraph_plugins.inspection.zones import Zones

_DISTRICTS = 5
"""More closed pipes than this in a zone are the borders of its districts, and make one finding."""


@model_checker("closed_pipe_in_zone", group="zones")
def closed_pipe_in_zone(network: Network) -> Iterator[Problem]:
    """A pipe is closed for good, with the same pressure zone on both sides.

    ## Why
    It parts nothing, so it may be a valve that was left shut after a repair, or a status left over from a trial. A pipe
    that a control, a rule or a scenario opens is left alone. Over five in a zone are taken for the borders of metered
    districts, and make one finding.

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 2
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 300 150 120
    2 A B 300 150 120
    3 B C 300 150 120
    4 A C 300 150 120 0 CLOSED
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 2
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 300 150 120
    2 A B 300 150 120
    3 B C 300 150 120
    4 A C 300 150 120
    [OPTIONS]
    UNITS LPS
    ```
    """
    zones, links = network.derived(Zones), network.links
    named = (name for scenario in network.scenarios for name in (*scenario.opened, *scenario.set))
    meant = {number for name in named for number in network.graph.matches(name)}
    meant |= {number for number in zones.borders if links[number].locked_closed}
    shut = [k for k in zones.borders if links[k].type == "pipe" and not zones.may_open(links[k]) and k not in meant]
    within = {k: zones.sides(k)[0] for k in shut if len(set(zones.sides(k))) == 1}
    counts = Counter(within.values())
    for number, zone in within.items():
        yield Problem(
            _("{id} is closed, though both its ends lie in one pressure zone.").format(id=links[number].id),
            suggestion=_("Check whether it is closed in the field."),
            field="state",
            elements=[links[number]],
            cause=zone if counts[zone] > _DISTRICTS else None,
        )
