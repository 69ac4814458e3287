from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import N_, _
from fluidgraph_core.misfits import Misfit, NotAPoint, NotATable, NotRows, WrongType
from fluidgraph_core.schema import ROW_TABLES
from fluidgraph_core.suggestions import with_cause
from fluidgraph_core.units import DecimalComma, MissingUnit, UnitError

_NO_LIST = N_("{key} takes a list, but has {value}.")
_NO_TABLE = N_("A table is needed here, not {value}.")
_BY_CAUSE: dict[type[ValueError], tuple[str, str]] = {
    NotATable: (_NO_TABLE, N_("Write it as keys under a header in single brackets, or as {{key = value}}.")),
    NotRows: (N_("{key} takes a list of tables, but has {value}."), N_("Start each row with [[{key}]].")),
    NotAPoint: (N_("A point of {key} takes two numbers."), N_("Write each point in its own brackets: [[x, y], ...].")),
    DecimalComma: (
        N_("{value} has a comma, which could be a decimal mark or a thousands separator."),
        N_("Write a decimal point, and no thousands separator."),
    ),
    MissingUnit: (
        N_("{value} is a number in quotes without a unit."),
        N_("Add its unit inside the quotes, or drop the quotes if it is in SI units."),
    ),
}
_BY_FORM = {
    "number": (
        N_("{key} takes a number, but has {value}."),
        N_("Write a bare number in SI units, or a number and its unit in quotes."),
    ),
    "id": (N_("{key} takes a name, but has {value}."), N_("Write a name in quotes, even if it is all digits.")),
    "text": (N_("{key} takes text, but has {value}."), N_("Put the text in quotes.")),
    "choice": (N_("{key} takes a keyword, but has {value}."), N_("Write one of these in quotes: {choices}.")),
    "flag": (N_("{key} takes true or false, but has {value}."), N_("Write true or false, without quotes.")),
}
_LIST = (_NO_LIST, N_("Put the items in square brackets, even if there is only one."))


@validator("wrong_type")
def wrong_type(document: Document) -> Iterator[Problem]:
    """A value is not the kind of thing that its key takes.

    ## Why
    Nothing is coerced: `true` is not the number 1, `"V1"` is not a list, and `"1,500 L/s"` means one thing in Berlin
    and another in Boston.

    ## Example
    ```toml
    [[scenarios]]
    id = "valve_out"
    failed = "V1"
    ```
    ```toml
    [[nodes]]
    id = "P1"
    type = "pump"
    pressure = "4,5 bar"
    ```

    ## Fix
    ```toml
    [[nodes]]
    id = "P1"
    type = "pump"
    pressure = "4.5 bar"

    [[scenarios]]
    id = "valve_out"
    failed = ["V1"]
    ```
    """
    for misfit in document.misfits(WrongType, UnitError):
        if misfit.cause in (WrongType, UnitError, *_BY_CAUSE):
            fields = {"key": misfit.name, "value": misfit.shown, "choices": ", ".join(misfit.choices)}
            message, advice = (_(text).format_map(fields) for text in _wording(misfit))
            yield Problem(message, misfit.path, with_cause(advice, misfit.shown))


def _wording(misfit: Misfit) -> tuple[str, str]:
    if len(misfit.path) == 2 and misfit.path[0] in ROW_TABLES:
        return _NO_TABLE, _BY_CAUSE[NotRows][1]
    if "set" in misfit.path and misfit.cause is NotATable:
        return _NO_TABLE, N_("Write each change as set.<id>.<key> = value.")
    return _BY_CAUSE.get(misfit.cause) or _BY_FORM.get(misfit.key.form if misfit.key else "", _LIST)
