from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import option_fault
from fluidgraph_core.language import _
from fluidgraph_core.units import NeedsDensity
from fluidgraph_plugins.advice import PASS_MARKS


@validator("invalid_option")
def invalid_option(document: Document) -> Iterator[Problem]:
    """`--min-pressure` or `--max-pressure`, or the same in the library, is not a usable pressure.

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
    for key in document.pass_marks:
        if (bad_value := option_fault(document, key)) is None:
            continue
        if bad_value.cause is not NeedsDensity:
            message = _("The {mark} that was passed, {value}, cannot be used.")
            advice = _("Pass a pressure greater than 0, with a unit such as kPa, bar, psi or m.")
        elif not document.rows["fluid"][0].states("density"):
            message = _("The {mark} that was passed, {value}, is a head, and the file states no density.")
            advice = _("Pass it in a unit of pressure, or state density under [fluid].")
        else:
            continue
        yield Problem(message.format(mark=_(PASS_MARKS[key]), value=bad_value.shown), (), advice, field=key)
