from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import option_fault
from fluidgraph_core.language import _
from fluidgraph_core.units import NeedsDensity


@validator("invalid_option")
def invalid_option(document: Document) -> Iterator[Problem]:
    """`--min-pressure`, or `min_pressure=` in the library, is not a usable pressure.

    ## Why
    Loads would be judged against nothing. It is a positive quantity with its unit or, in the library, a number of
    pascals. A head such as `"20 m"` needs the file's density.

    ## Example
    ```python
    load("examples/example.toml", min_pressure="20 m")
    ```

    ## Fix
    ```python
    load("examples/town.inp", min_pressure="20 m")
    ```
    """
    bad_value = option_fault(document)
    if bad_value is None:
        return
    if bad_value.cause is not NeedsDensity:
        message = _("The minimum pressure that was passed, {value}, cannot be used.")
        advice = _("Pass a pressure greater than 0, with a unit such as kPa, bar, psi or m.")
    elif not document.rows["fluid"][0].states("density"):
        message = _("The minimum pressure that was passed, {value}, is a head, and the file states no density.")
        advice = _("Pass it in a unit of pressure, or state density under [fluid].")
    else:
        return
    yield Problem(message.format(value=bad_value.shown), (), advice, field="min_pressure")
