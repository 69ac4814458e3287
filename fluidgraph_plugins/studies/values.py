"""From what was given for a study's options, through any interface, to the values that its function gets."""

import math
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from fluidgraph_core import Dimension, InputError, Network, Scenario, units
from fluidgraph_core.language import _
from fluidgraph_core.options import Option, check_bare_pressure, options_of, wrong_type
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.readers.data import TABLE_SUFFIXES
from fluidgraph_plugins.readers.data.frames import is_table
from fluidgraph_plugins.readers.data.registers import gathered_warnings
from fluidgraph_plugins.studies.shared import Options

T = TypeVar("T")
Admit = Callable[[str], Path]
"""Sees the name of every table before it is opened. It returns the path to open, or raises `InputError`."""


EXAMPLES = {Dimension.PRESSURE: "140 kPa", Dimension.FLOW: "32 L/s", Dimension.VELOCITY: "3 m/s"}


def checked_options(
    kind: type[T], given: Mapping[str, Any], network: Network, admit: Admit = Path, encoding: str | None = None
) -> T:
    """Lists become tuples, quantities SI values, and tables what their option reads from them. None is the default."""
    if not issubclass(kind, Options):
        return kind(**_values(kind, given, network, admit, encoding))
    with gathered_warnings() as warnings:
        values = _values(kind, given, network, admit, encoding)
    return kind(**values, table_warnings=tuple(warnings))


def _values(
    kind: type, given: Mapping[str, Any], network: Network, admit: Admit, encoding: str | None
) -> dict[str, Any]:
    declared, values = options_of(kind), {}
    for name, value in given.items():
        option = declared[name]
        if value is None and not option.required:
            continue

        def read(table: Any, option: Option = option) -> Any:
            table = admit(str(table)) if isinstance(table, str | PathLike) else table
            return option.read(network, table, encoding) if option.read else table

        if option.takes == "table" and not option.many:
            values[name] = (
                read(value) if isinstance(value, str | PathLike) or _is_frame(value) else _rows(option, value)
            )
        elif option.many and not isinstance(value, Mapping):
            values[name] = tuple(
                item
                for each in _items(option, value)
                for item in (
                    _read(option, read(each)) if _is_table(option, each, network) else [_one(option, each, network)]
                )
            )
        else:
            values[name] = value if option.many else _one(option, value, network)
    return values


def split_ids(network: Network, texts: Iterable[str]) -> list[str]:
    """At commas, unless the comma is part of an id or of a file's name."""

    def parts(text: str) -> list[str]:
        is_one = (
            network.graph.matches(text) or text in network.graph.group_index or text.lower().endswith(TABLE_SUFFIXES)
        )
        return [text] if is_one else text.strip(", ").split(",")

    return [id.strip() for text in texts for id in parts(text)]


def si_value(network: Network, name: str, given: float | str, dimension: Dimension) -> float:
    """Only a pressure may be zero."""
    words = {"name": name, "value": given, "example": example_of(dimension)}
    try:
        value = units.to_si(given, dimension, network.fluid.density) if isinstance(given, str) else float(given)
    except units.NeedsDensity:
        message = _("The {name} '{value}' is a head, but the network states no density.").format(**words)
        raise InputError.of("wrong_unit", message, _("Give a pressure, such as '{example}'.").format(**words)) from None
    except (units.UnitError, TypeError, OverflowError):
        message = _("The {name} '{value}' needs a number and a fitting unit, such as '{example}'.")
        raise InputError.of("wrong_unit", message.format(**words)) from None
    if dimension is Dimension.PRESSURE:
        check_bare_pressure(name, given)
    if not 0 <= value < math.inf or (value == 0 and dimension is not Dimension.PRESSURE):
        raise InputError.of("invalid_numeric_range", _("The {name} '{value}' must be above zero.").format(**words))
    return value


def example_of(dimension: Dimension) -> str:
    return EXAMPLES.get(dimension, "50 mm")


def _is_frame(value: object) -> bool:
    return is_table(value) and not isinstance(value, str | PathLike)


def _is_table(option: Option, item: object, network: Network) -> bool:
    if option.takes != "table" and option.read is None:
        return False
    if isinstance(item, str) and option.takes != "table":
        return item.lower().endswith(TABLE_SUFFIXES) and not network.graph.matches(item)
    return isinstance(item, str | PathLike) or _is_frame(item)


def _read(option: Option, found: Any) -> Iterable[Any]:
    return found if option.read else [found]


def _rows(option: Option, value: Any) -> list[Any]:
    """Of a table that is given as a list."""
    rows = list(value) if isinstance(value, Iterable) else [None]
    if any(isinstance(row, Real | None) for row in rows):
        raise wrong_type(option.name, value, _("Give the path of a table, a DataFrame or a list of its rows."))
    return rows


def _items(option: Option, value: Any) -> Iterable[Any]:
    if isinstance(value, str | PathLike) or _is_frame(value):
        return [value]
    if not isinstance(value, Iterable):
        raise wrong_type(option.name, value, _("Give a list."))
    return value


def _one(option: Option, value: Any, network: Network) -> Any:
    name, takes = option.name, option.takes
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if isinstance(takes, Dimension):
        return si_value(network, name, value, takes)
    if option.choices and not (isinstance(value, str) and value in option.choices):
        message = _("'{value}' is not a choice for '{name}'.").format(value=value, name=name)
        raise InputError.of(
            "invalid_choice", message, _("Choose one of: {names}.").format(names=listing(option.choices))
        )
    if takes in ("element", "link", "node", "valve"):
        if not (isinstance(value, str) or (is_number and isinstance(value, Integral))):
            raise wrong_type(name, value, _("Give an id, as text."))
        return value if isinstance(value, str) else str(value)
    if takes in ("time", "duration") and not (is_number or isinstance(value, str)):
        raise wrong_type(name, value, _("Give seconds, or text such as '8 h'."))
    if takes == "scenario" and not isinstance(value, str | Scenario):
        raise wrong_type(name, value, _("Give an id, as text."))
    if option.type is bool and not (isinstance(value, Integral) or type(value).__name__ == "bool"):  # numpy has its own
        raise wrong_type(name, value, _("Give True or False."))
    if option.type in (int, float):
        if not is_number or (option.type is int and not isinstance(value, Integral)):
            raise wrong_type(name, value, _("Give a whole number.") if option.type is int else _("Give a number."))
        if option.minimum is not None and not value >= option.minimum:
            message = _("'{name}' must be {least} or more.").format(name=name, least=option.minimum)
            raise InputError.of("invalid_numeric_range", message)
        return option.type(value)
    return value
