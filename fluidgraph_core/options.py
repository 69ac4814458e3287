"""Options, declared once. The flag of each, its argument in a tool and its field in a form derive from that."""

from collections.abc import Callable, Sequence
from functools import cache
from numbers import Real
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, TypedDict, Union, get_args, get_origin, get_type_hints

import attrs
from attrs import NOTHING, evolve, frozen

from fluidgraph_core.diagnostics import Diagnostic, InputError
from fluidgraph_core.language import N_, _
from fluidgraph_core.units import Dimension

Interface = Literal["command", "tool", "form"]
Takes = Dimension | Literal["time", "duration", "element", "link", "node", "valve", "scenario", "table", "values"]
PYTHON_ONLY: tuple[Interface, ...] = ("command", "tool", "form")


@frozen
class Option:
    help: str
    label: str | None = None
    """A few words for a form; by default its name."""
    takes: Takes | None = None
    """What its text means. A quantity of a `Dimension` reaches a study in SI units."""
    flag: str | None = None
    """By default its name, as in `--min-pressure`."""
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    minimum: int | None = None
    hidden: tuple[Interface, ...] = ()
    read: Callable[[Any, Any, str | None], Any] | None = None
    """Makes its value, or items of its list, of a table. It is given the network, the table and the encoding."""
    commas: bool = False
    """Whether one word on the command line may list several ids."""
    on_for_maps: bool = False
    """Whether this flag is set whenever the result is drawn as a map."""

    # `options_of` fills in the rest.
    name: str = ""
    type: type = str
    """That in which it is typed: `bool`, `int`, `float` or `str`."""
    many: bool = False
    default: Any = None
    required: bool = False

    @property
    def long_flag(self) -> str:
        return self.flag or f"--{self.name.replace('_', '-')}"


Guard = Callable[[Path], Path]
"""Sees every path before it is touched. It returns the path to open, or raises `InputError`."""


class LoadOptions(TypedDict, total=False):
    """How a network is read. Every command and tool that reads one has each of these that holds an `Option`."""

    min_pressure: Annotated[
        float | str | None,
        Option(
            "The pass mark for loads without one, with its unit: '140 kPa', '20 psi', '14 m'.",
            N_("Minimum pressure"),
            takes=Dimension.PRESSURE,
        ),
    ]
    max_pressure: Annotated[
        float | str | None,
        Option(
            "The highest pressure that passes, for loads that state none, with its unit: '800 kPa', '80 m'.",
            N_("Maximum pressure"),
            takes=Dimension.PRESSURE,
        ),
    ]
    at: Annotated[
        float | str | None,
        Option("One instant of normal running: 07:30 from the start, 7:30am, or peak.", N_("At"), takes="time"),
    ]
    data: Annotated[
        Sequence[str | PathLike[str]] | None,
        Option("A CSV or .xlsx table of customers, rates or materials to join to the network.", takes="table"),
    ]
    encoding: Annotated[
        str | None, Option("The encoding of an .inp or CSV file, such as gbk or cp1252.", metavar="NAME")
    ]
    data_encoding: Annotated[str | None, Option("The encoding of the tables, if they differ: utf-16.", metavar="NAME")]
    epanet_version: Annotated[
        str | None,
        Option("Read an .inp file's pressure units as this EPANET does. By default 2.3.", choices=("2.2", "2.3")),
    ]
    guard: Guard | None


def option(help: str, default: Any = NOTHING, **details: Any) -> Any:
    """Declare a field of an attrs class of options. `details` are the further fields of `Option`."""
    return attrs.field(default=default, kw_only=True, metadata={"option": Option(help, **details)})


def options_of(kind: type) -> dict[str, Option]:
    """Those of an attrs class of `option` fields, or of a TypedDict whose keys are annotated with an `Option`."""
    return _options_of(kind)


@cache
def _options_of(kind: Any) -> dict[str, Option]:
    hints, found = get_type_hints(kind, include_extras=True), {}
    if not attrs.has(kind):
        for name, hint in hints.items():
            if get_origin(hint) is Annotated:
                found[name] = _typed(evolve(hint.__metadata__[0], name=name), hint.__origin__)
        return found
    for field in attrs.fields(kind):
        declared, required = field.metadata.get("option", Option("")), field.default is NOTHING
        if declared is None:  # nobody gives it
            continue
        named = evolve(declared, name=field.name, required=required, default=None if required else field.default)
        found[field.name] = _typed(named, hints[field.name])
    return found


def _typed(declared: Option, hint: Any) -> Option:
    members = _members(hint)
    if items := next((get_args(each)[0] for each in members if get_origin(each) in (tuple, list, Sequence)), None):
        declared, members = evolve(declared, many=True), _members(items)
    choices = tuple(choice for each in members if get_origin(each) is Literal for choice in get_args(each))
    simplest = next((each for each in (str, bool, float, int) if each in members), str)
    return evolve(declared, type=str if declared.takes else simplest, choices=choices or declared.choices)


def _members(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def check_bare_pressure(name: str, value: object) -> None:
    """A bare number is in pascals, and one so small was surely meant as metres, psi, bar or kPa."""
    if isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) < 1000:
        message = _("{name}={value} would be {value} Pa, which is next to no pressure.").format(name=name, value=value)
        advice = _("Give its unit, as in '{value} m', '{value} psi' or '{value} kPa'.").format(value=value)
        raise InputError([Diagnostic("wrong_unit", "error", message, field=name, suggestion=advice)])


def wrong_type(name: str, value: object, advice: str) -> InputError:
    message = _("'{name}' cannot be of the type {type}.").format(name=name, type=type(value).__name__)
    return InputError([Diagnostic("wrong_type", "error", message, field=name, suggestion=advice)])


def check_type(name: str, value: object, kind: Any, advice: str) -> None:
    if not isinstance(value, kind):
        raise wrong_type(name, value, advice)


def check_load_options(options: LoadOptions) -> None:
    """Tables are left to what reads them."""
    for name, value in options.items():
        if name not in LoadOptions.__annotations__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        declared = options_of(LoadOptions).get(name)
        if (
            value is None
            or declared is None
            or declared.takes == "table"
            or declared.type is not str
            or declared.choices
        ):
            continue
        if declared.takes is Dimension.PRESSURE:
            check_bare_pressure(name, value)  # the rule invalid_option refuses what is no pressure at all
        elif not (
            isinstance(value, str) or (declared.takes and isinstance(value, Real) and not isinstance(value, bool))
        ):
            raise wrong_type(name, value, declared.help)
