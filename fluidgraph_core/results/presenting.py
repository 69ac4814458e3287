"""What every kind of result can do: render itself, show itself in a notebook and hand its columns to pandas."""

import json
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any, ClassVar

from attrs import field, frozen

from fluidgraph_core.diagnostics import InputError
from fluidgraph_core.engine_interface import EngineInterface, engine_or_default
from fluidgraph_core.language import _
from fluidgraph_core.options import check_type
from fluidgraph_core.phrases import listing


def _countable(top: int | None) -> int | None:
    check_type("top", top, Integral | None, _("Give a whole number."))
    return top and min(top, sys.maxsize)


@frozen
class RenderOptions:
    pressure_unit: str | None = None
    flow_unit: str | None = None
    """Without them, text and HTML take the units of the input, and other formats kPa and L/s."""
    top: int | None = field(default=None, converter=_countable)
    """The most rows of a table to show; 0 for all. None leaves it to the format."""
    table: str | None = None
    """The one table to show, such as `links`."""
    width: int = 80
    color: bool = False
    crs: str | None = None
    """The system of the network's coordinates, such as `EPSG:27700`."""


@frozen
class Presentable(ABC):
    engine: EngineInterface | None = field(default=None, kw_only=True, eq=False, repr=False)
    """The engine that made the result, and so renders it."""

    main_table: ClassVar[str] = "loads"
    """The list in `to_dict()` that `to_columns()` takes unless told otherwise."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The result as JSON holds it, in SI units."""

    def summary(self) -> dict[str, Any]:
        """`to_dict`, less any long lists that are attributes of their own."""
        return self.to_dict()

    if not TYPE_CHECKING:  # where it would let any misspelt name pass

        def __getattr__(self, name: str) -> Any:
            """Every field of the JSON is an attribute."""
            if name.startswith("_") or hasattr(type(self), name) or name not in (fields := self.summary()):
                return object.__getattribute__(self, name)
            return fields[name]

    def render(self, format: str = "text", **options: Any) -> str:
        """The result in an output format. The options are the fields of `RenderOptions`."""
        return engine_or_default(self.engine).render(self, format, RenderOptions(**options))

    def to_columns(self, table: str | None = None) -> dict[str, list[Any]]:
        """A list of `to_dict()`, or else any table of the report, by column and in SI units, for `pandas.DataFrame`.

        Nested keys are joined, as in `pressure_delta`.
        """
        check_type("table", table, str | None, _("Give its name, as text."))
        tables = {
            name: rows
            for name, rows in self.to_dict().items()
            if isinstance(rows, list) and all(isinstance(row, Mapping) for row in rows)
        }
        name = table or self.main_table
        if name not in tables:
            return self._report_columns(name, list(tables))
        rows = [dict(_flattened(row)) for row in tables[name]]
        return {key: [row.get(key) for row in rows] for key in dict.fromkeys(key for row in rows for key in row)}

    def _report_columns(self, table: str, others: list[str]) -> dict[str, list[Any]]:
        try:
            return dict(json.loads(self.render("columns", table=table)))
        except InputError as error:
            if (known := error.diagnostics[0].context.get("available")) is None:
                raise
            raise unknown_table(table, list(dict.fromkeys([*others, *known]))) from None

    def _repr_html_(self) -> str:
        return self.render("notebook")


def unknown_table(name: str, known: list[str]) -> InputError:
    message = _("This result has no table '{name}'.").format(name=name)
    return InputError.of(
        "unknown_table", message, _("Choose one of: {names}.").format(names=listing(known, 20)), available=known
    )


def _flattened(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}_")
        else:
            yield prefix + key, value
