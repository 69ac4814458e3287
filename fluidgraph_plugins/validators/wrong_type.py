import re
from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.diagnostics import Edit
from fluidgraph_core.document import ROW_TABLES
from fluidgraph_core.interpreter import BadValue, NotAPoint, NotATable, NotRows, WrongType, bad_values_of
from fluidgraph_core.language import N_, _
from fluidgraph_core.units import DecimalComma, MissingUnit, UnitError
from fluidgraph_plugins.advice import with_cause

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
    **dict.fromkeys(("labels", "row"), (_NO_TABLE, _BY_CAUSE[NotATable][1])),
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
    for bad_value in bad_values_of(document, WrongType, UnitError):
        if bad_value.cause in (WrongType, UnitError, *_BY_CAUSE):
            fields = {"key": bad_value.name, "value": bad_value.shown, "choices": ", ".join(bad_value.choices)}
            message, advice = (_(text).format_map(fields) for text in _wording(bad_value))
            shown = bad_value.shown
            is_lone_id = bad_value.key and bad_value.key.form == "ids" and re.fullmatch(r'"[^",]+"', shown)
            edit = Edit(shown, f"[{shown}]") if is_lone_id else None
            yield Problem(message, bad_value.path, with_cause(advice, shown), edit=edit)


def _wording(bad_value: BadValue) -> tuple[str, str]:
    if len(bad_value.path) == 2 and bad_value.path[0] in ROW_TABLES:
        return _NO_TABLE, _BY_CAUSE[NotRows][1]
    if "set" in bad_value.path and bad_value.cause is NotATable:
        return _NO_TABLE, N_("Write each change as set.<id>.<key> = value.")
    return _BY_CAUSE.get(bad_value.cause) or _BY_FORM.get(bad_value.key.form if bad_value.key else "", _LIST)
