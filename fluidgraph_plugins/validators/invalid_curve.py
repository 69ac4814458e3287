import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import Row
from fluidgraph_core.interpreter import examine
from fluidgraph_core.language import _
from fluidgraph_core.model import LEVEL_TOLERANCE, SMALLEST

_STEEPEST = 20


@validator("invalid_curve")
def invalid_curve(document: Document) -> Iterator[Problem]:
    """The points of a curve do not describe a pump, a valve or a tank.

    ## Why
    A solver needs one answer for each flow. No value but a pump's head is negative,
    the first of each point rises strictly, and:

    - A pump has one point, or several whose heads fall strictly. Three that start at zero flow must fit
      h = A − B·q^C with C at most 20.
    - A gpv has one with a flow above zero.
    - A pcv's are percentages.
    - A tank has at least two, whose volume never falls, and they reach from `min_level` to `max_level`.

    ## Example
    ```toml
    fluid.density = 998

    [[inline_pumps]]
    id = "Booster"
    from = "J1"
    to = "L1"
    curve = [["1 L/s", "20 m"], ["3 L/s", "25 m"]]
    ```

    ## Fix
    ```toml
    fluid.density = 998

    [[inline_pumps]]
    id = "Booster"
    from = "J1"
    to = "L1"
    curve = [["1 L/s", "25 m"], ["3 L/s", "20 m"]]
    ```
    """
    return examine(document.elements("inline_pump", "gpv", "pcv", "tank"), _problems)


def _problems(row: Row) -> Iterator[Problem]:
    key = "volume_curve" if row.type == "tank" else "curve"
    if key in row.values and (advice := _flaw(row, row.values[key])):
        yield Problem(
            _("The {key} of '{name}' cannot be used.").format(key=key, name=row.name), row.path_of(key), advice
        )


def _flaw(row: Row, points: Sequence[tuple[float, float]]) -> str | None:
    if len(points) < 2 and row.type == "tank":
        return _("It needs at least two points.")
    if not points:
        return _("It needs at least one point.")
    xs, ys = zip(*points, strict=True)
    if min(xs) < 0 or (min(ys) < 0 and row.type != "inline_pump"):
        return _("None of its values can be negative.")
    if not _rising(xs):
        return _("The first value of each point must be greater than that of the point before.")
    if row.type == "inline_pump":
        return _pump_flaw(xs, ys)
    if row.type == "tank":
        return _tank_flaw(row, xs, ys)
    if row.type == "gpv" and xs[-1] < SMALLEST:
        return _("It needs a point whose flow is greater than 0.")
    if row.type == "pcv" and max(*xs, *ys) > 100:
        return _("Its values are percentages, so they lie between 0 and 100.")
    return None


def _pump_flaw(flows: Sequence[float], heads: Sequence[float]) -> str | None:
    if heads[0] < SMALLEST or flows[-1] < SMALLEST:
        return _("It needs a flow and a head that are greater than 0.")
    if not _rising(heads[::-1]):
        return _("Each head must be lower than the one before.")
    if len(flows) == 3 and flows[0] == 0:
        exponent = math.log((heads[0] - heads[2]) / (heads[0] - heads[1])) / math.log(flows[2] / flows[1])
        if not 0 < exponent <= _STEEPEST:
            return _("No pump's curve passes through these three points. Check them, or add a fourth.")
    return None


def _tank_flaw(tank: Row, levels: Sequence[float], volumes: Sequence[float]) -> str | None:
    if list(volumes) != sorted(volumes):
        return _("No volume can be less than the one before.")
    lowest, highest = tank.values.get("min_level", levels[0]), tank.values.get("max_level", levels[-1])
    if lowest < levels[0] - LEVEL_TOLERANCE or highest > levels[-1] + LEVEL_TOLERANCE:
        return _("Its levels must reach from the tank's min_level to its max_level.")
    return None


def _rising(values: Sequence[float]) -> bool:
    """Strictly, and by more than rounding error, since slopes divide by these steps."""
    return all(later - earlier > SMALLEST * max(abs(later), 1.0) for earlier, later in pairwise(values))
