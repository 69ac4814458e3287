"""What a heading and a cell mean, as people write them."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from fluidgraph_core import Dimension, Key
from fluidgraph_core.interpreter import UNITS
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import Names, did_you_mean
from fluidgraph_core.units import UnitError, parse
from fluidgraph_plugins.readers.data.excel import Number

NOTHING = frozenset({"", "-", "–", "—", "n/a", "#n/a", "na", "null"})
"""How tables say that a value is not known."""

CURRENCY_SIGNS = "$€£¥₹"

_FLAGS = dict.fromkeys(("true", "yes", "y", "x", "1", "1.0", "是"), True)
_FLAGS |= dict.fromkeys(("false", "no", "n", "0", "0.0", "否"), False)
_PLAIN = ("", "-", "–", "#", "1", "n", "no", "no.", "nr", "nr.", "count", "number", "qty", "total", "个")
_OWN_UNITS = {
    "customers": ("customers", "properties", "connections", "accounts", "households", "people", "户"),
    "hazen_williams": ("c",),
    "minor_loss": ("k",),
    "kv": ("m3/h",),
    "cv": ("gpm",),
    "setting": ("%", "k"),
    **dict.fromkeys("xy", ("m", "ft", "°", "deg")),
}
_MOST_GUESSES = 20
_HEADING = re.compile(r"([^(\[]*)(?:[(\[](.*)[)\]])?", re.DOTALL)
_QUANTITY = re.compile(r"([-+]?[.,]?\d[\d.,]*)([eE][-+]?\d+)?\s*([^\d\s:].*)?", re.DOTALL)
_WHOLE = re.compile(r"0{0,30}(\d{1,30})(?:[.,]0+)?")
_GAPS = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
"""1,234 and 1.234 are a little over one in some countries, and over a thousand in others."""
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


class BadCell(ValueError):
    """Its arguments are a message and advice."""


class NoUnit(BadCell):
    """The fault is the heading's."""


class Heading(NamedTuple):
    text: str
    """In lower case: the name under which a column is carried."""
    name: str
    """As a key would be spelt."""
    unit: str


def heading_of(cell: str) -> Heading:
    text = " ".join(cell.split())
    parts = _HEADING.fullmatch(unicodedata.normalize("NFKC", text))
    name, unit = (parts[1], parts[2] or "") if parts else (text, "")
    return Heading(text.lower(), re.sub(r"[ _-]+", "_", name.strip(" #.:?").lower()), unit.strip())


def word_of(cell: str) -> str:
    """A keyword, however it was typed."""
    return " ".join(unicodedata.normalize("NFKC", cell).lower().split()).removesuffix(".")


def loose(text: str) -> str | None:
    """Text without what a spreadsheet changes: its letter case, and the zeros before and after a whole number."""
    whole = _WHOLE.fullmatch(text)
    return whole[1] if whole else " ".join(text.split()).casefold() or None


class Ids:
    """The ids of a network, as a table's cells may spell them."""

    def __init__(self, ids: Collection[str]) -> None:
        self._ids, self._guesses = ids, 0

    def meant_by(self, cell: str) -> str | None:
        """Itself, or else the one id that a spreadsheet may have made it of."""
        return cell if cell in self._ids else alike[0] if len(alike := self._alike.get(loose(cell), ())) == 1 else None

    def advice_on(self, cell: str) -> str:
        """A guess reads every id, so a table gets only a few."""
        self._guesses += 1
        return did_you_mean(self._names.nearest(cell) if cell and self._guesses <= _MOST_GUESSES else [])

    @cached_property
    def _alike(self) -> dict[str | None, Sequence[str]]:
        alike = defaultdict(list)
        for name in self._ids:
            alike[loose(name)].append(name)
        return dict(alike)

    @cached_property
    def _names(self) -> Names:
        return Names(self._ids)


def decimal_mark(cells: Iterable[str], delimiter: str) -> str | None:
    """The one that a table's numbers show. Empty if they show none; None if both, or if semicolons raise doubt."""
    marks = set()
    for cell in {cell for cell in cells if not isinstance(cell, Number)}:
        parts = _quantity(cell)
        if parts and not _EITHER.fullmatch(parts[1]) and (found := re.findall("[.,]", parts[1])):
            marks.add(found[-1] if found.count(found[-1]) == 1 else ".,".replace(found[-1], ""))
    return marks.pop() if len(marks) == 1 else None if marks or delimiter == ";" else ""


def value_of(cell: str, heading: Heading, key: Key, mark: str | None) -> Any:
    """A cell as TOML would hold it. What is not understood stays text, for the validators to word."""
    if key.form == "flag":
        if word_of(cell) not in _FLAGS:
            raise BadCell(_("'{text}' is neither yes nor no.").format(text=cell), _("Write yes or no."))
        return _FLAGS[word_of(cell)]
    if key.form == "ids":
        return ids_in(cell)
    if key.form != "number" or not (parts := _quantity(cell)):
        return str(cell)
    is_doubtful = key.name in ("customers", "cost") and not mark  # a count or a cost seldom has three decimals
    if parts[2]:  # no number with an exponent is grouped
        digits = parts[1].replace(",", ".")
    else:
        digits = parts[1] if isinstance(cell, Number) else _with_point(parts[1], None if is_doubtful else mark)
    try:
        number = float(text := digits + (parts[2] or ""))
    except ValueError:
        return cell
    if key.dimension is Dimension.NONE and not parts[3] and _is_no_unit(heading):
        return number
    if unit := parts[3] or heading.unit:
        return f"{text} {unit}"
    advice = _("Add it in brackets, such as {units}.")
    units = _(", ").join(f"({unit})" for unit in UNITS.get(key.dimension, ()))
    raise NoUnit(_("The heading '{name}' states no unit.").format(name=heading.text), advice.format(units=units))


def ids_in(cell: str) -> list[str]:
    """Several are set apart by semicolons or commas."""
    return [id for part in re.split("[;,；，、]", cell) if (id := " ".join(part.split()))]


def is_same(one: object, other: object) -> bool:
    """Whether two values are equal, in whatever units they are written."""
    with suppress(UnitError):
        first, second = (parse(value)[0] if isinstance(value, str) else value for value in (one, other))
        if isinstance(first, int | float) and isinstance(second, int | float):
            return math.isclose(first, second, rel_tol=1e-4)  # EPANET's units are rounded
    return one == other


def is_quantity(cell: str) -> bool:
    return bool(_quantity(cell))


def unit_in(cell: str) -> str | None:
    return parts[3] if (parts := _quantity(cell)) else None


def _is_no_unit(heading: Heading) -> bool:
    """Whether the brackets in the heading of a plain number only say what it is. (thousands) would say more."""
    return heading.unit.lower() in (*_PLAIN, *_OWN_UNITS.get(heading.name, ()))


@lru_cache(maxsize=4096)
def _quantity(cell: str) -> re.Match[str] | None:
    plain = unicodedata.normalize("NFKC", cell[:100]).replace("−", "-")
    if plain.startswith(tuple(CURRENCY_SIGNS)):
        plain = f"{plain[1:].strip()} {plain[0]}"
    return _QUANTITY.fullmatch(_GAPS.sub("", plain))


def _with_point(digits: str, mark: str | None) -> str:
    if (either := _EITHER.fullmatch(digits)) and not mark and (mark is None or either[1] == ","):
        message = _("In '{text}', the '{mark}' could be a decimal mark or a thousands separator.")
        advice = _("Write it without a thousands separator, or with one more decimal.")
        raise BadCell(message.format(text=digits, mark=either[1]), advice)
    if (grouped := _GROUPED.fullmatch(digits)) and not (either and grouped[1] == (mark or ".")):
        digits = digits.replace(grouped[1], "")
    return digits.replace(",", ".")
