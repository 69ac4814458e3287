"""From values as written to usable ones. Nothing is coerced: what does not fit its key is set aside as a bad value."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache, partial
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np
from attrs import evolve

from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.document import Schema
from fluidgraph_core.interpreter import bad_values
from fluidgraph_core.interpreter.bad_values import BadValue
from fluidgraph_core.model.keys import Key
from fluidgraph_core.suggestions import Names
from fluidgraph_core.units import GRAVITY, Dimension, NeedsDensity, UnitError, emitter_to_si, parse, to_si

NONE_FAULTY: frozenset[str] = frozenset()

_ITEM_FORMS = {"ids": "id", "texts": "text", "numbers": "number"}
_NOMINAL_SIZE = re.compile(r"(?i)\s*(?:(?:DN|NPS|NB)[\s-]*\d.*|\d.{0,20}(?:DN|NPS|NB)\s*)")
_LISTS = (list, tuple, np.ndarray)
_SYNONYMS = {
    "name": "id",
    "kind": "type",
    "status": "state",
    "demand": "required_flow",
    **dict.fromkeys(("start", "start_node", "source", "node1"), "from"),
    **dict.fromkeys(("end", "end_node", "target", "node2"), "to"),
}
"""What other programs call a key."""
_MOST_GUESSES = 500
"""A guess at a misspelt key is slow, and a file with this many different ones is no network."""


class PerLength(float):
    """A failure rate for each metre, until the pipe's length is known."""


class ValueReader:
    def __init__(self, schema: Schema) -> None:
        self.bad_values: dict[KeyPath, BadValue] = {}
        self.density: float | None = None
        self.emitter_exponent = 0.5
        self._schema = schema
        self._guesses: dict[tuple[str, int], str | None] = {}

    def table(
        self, keys: Mapping[str, Key], raw: Mapping[Any, Any], path: KeyPath
    ) -> tuple[dict[str, Any], frozenset[str]]:
        """A table's usable values, and the keys that it tries to state but fails to. None states nothing."""
        values: dict[str, Any] = {}
        faulty = NONE_FAULTY
        for name, value in raw.items():
            key = keys.get(name)
            if key is None:
                if meant := self.unknown(bad_values.UnknownKey, (*path, str(name)), value, keys):
                    faulty |= {meant}
            elif type(value) is float and key.form == "number" and key.least <= value <= key.most:
                values[name] = value  # this and the next are short cuts
            elif type(value) is str and key.form == "id" and value.isascii() and value.strip():
                values[name] = value
            elif value is not None:
                if (usable := self.value(key, value, (*path, name))) is None:
                    faulty |= {name}
                else:
                    values[name] = usable
        return values, faulty

    def value(self, key: Key, value: Any, path: KeyPath) -> Any:
        """The usable form of a value, or None."""
        try:
            match key.form:
                case "id" | "text" | "choice":
                    return _text(key, value)
                case "number":
                    return self._number(key, value)
                case "flag" if isinstance(value, bool | np.bool_):
                    return bool(value)
                case "changes":
                    return self.mapping(value, path)
                case "row" if isinstance(value, Mapping):
                    values, faulty = self.table(self._schema.keys(key.name), value, path)
                    return None if faulty else values
                case "labels" if isinstance(value, Mapping):
                    text = _item_key(key, "text", key.dimension)
                    labels = {str(name): self.value(text, item, (*path, str(name))) for name, item in value.items()}
                    return None if None in labels.values() else labels
                case "numbers" if type(value) is list and _are_plain(key, value):  # short cuts for long patterns
                    return tuple(value)
                case "curve" if type(value) is list and _are_plain_points(key, value):  # and for many vertices
                    return tuple(map(tuple, value))
                case "ids" | "texts" | "numbers" | "curve" | "demands" | "rows" | "table" if is_list(value):
                    read = self._item_reader(key)
                    items = tuple(read(item, (*path, index)) for index, item in enumerate(value))
                    return None if None in items else items
            raise bad_values.WrongType
        except (bad_values.Unfit, UnitError) as cause:
            is_nominal = key.name == "diameter" and isinstance(value, str) and _NOMINAL_SIZE.fullmatch(value)
            self.note(BadValue(path, value, bad_values.NominalSize if is_nominal else type(cause), key))
            return None

    def mapping(self, value: Any, path: KeyPath) -> Mapping[Any, Any] | None:
        if type(value) is dict or isinstance(value, Mapping):
            return value
        self.note(BadValue(path, value, bad_values.NotATable))
        return None

    def unknown(self, cause: type[bad_values.Unfit], path: KeyPath, value: Any, known: Collection[str]) -> str | None:
        """Note a key or table that has no place, and return the one that was likely meant."""
        meant = self.meant(str(path[-1]), known)
        self.note(BadValue(path, value, cause, None, known, meant))
        return meant

    def meant(self, name: str, known: Collection[str]) -> str | None:
        if (name, id(known)) not in self._guesses and len(self._guesses) < _MOST_GUESSES:
            self._guesses[name, id(known)] = _guess(name, known)
        return self._guesses.get((name, id(known)))

    def note(self, bad_value: BadValue) -> None:
        self.bad_values.setdefault(bad_value.path, bad_value)

    def _item_reader(self, key: Key) -> Callable[[Any, KeyPath], Any]:
        if key.form in _ITEM_FORMS:
            return partial(self.value, _item_key(key, _ITEM_FORMS[key.form], key.dimension))
        if key.form == "curve":
            return partial(self._point, key)
        return self._demand if key.form == "demands" else self.mapping

    def _demand(self, item: Any, path: KeyPath) -> dict[str, Any] | None:
        if (raw := self.mapping(item, path)) is None:
            return None
        keys = self._schema.keys("demands")
        values, faulty = self.table(keys, raw, path)
        if "flow" not in values and "flow" not in faulty:
            self.note(BadValue(path, None, bad_values.OutOfRange, keys["flow"]))
        return values if "flow" in values else None

    def _point(self, key: Key, item: Any, path: KeyPath) -> tuple[float, ...] | None:
        if not is_list(item) or len(item) != 2:
            self.note(BadValue(path, item, bad_values.NotAPoint, key))
            return None
        point = tuple(
            self.value(_item_key(key, "number", key.axes[axis]), item[axis], (*path, axis)) for axis in (0, 1)
        )
        return None if None in point else point

    def _number(self, key: Key, value: Any) -> float:
        if isinstance(value, str):
            value = self._quantity(key, value)
        elif isinstance(value, bool) or not isinstance(value, float | int | Real):
            raise bad_values.WrongType
        if not key.admits(value):
            right_sign = key.range == "any" or value > 0
            raise bad_values.PastLimit if right_sign and abs(value) < math.inf else bad_values.OutOfRange
        return value if type(value) is PerLength else float(value)

    def _quantity(self, key: Key, text: str) -> float:
        if key.name == "emitter":
            return emitter_to_si(text, self.emitter_exponent, self.density)
        size, dimension = parse(text)
        if dimension is key.dimension:
            return size
        if key.name == "failure_rate" and dimension is Dimension.RATE_PER_LENGTH:
            return PerLength(size)
        if key.name == "curve" and (key.dimension, dimension) == (Dimension.LENGTH, Dimension.PRESSURE):
            if self.density is None:
                raise NeedsDensity(text)
            return size / (self.density * GRAVITY)
        return to_si(text, key.dimension, self.density)


def plain_test(keys: Mapping[str, Key]) -> Callable[[dict[str, Any]], bool]:
    """A quick test of whether all values of a table are usable just as they are, as in most of a large file."""
    bounds = {name: (key.least, key.most) for name, key in keys.items() if key.form == "number"}
    choices = {name: key.choices for name, key in keys.items() if key.form == "choice"}
    ids = {name for name, key in keys.items() if key.form == "id"}

    def is_plain(raw: dict[str, Any]) -> bool:
        for name, value in raw.items():
            if type(value) is float:
                if name not in bounds or not bounds[name][0] <= value <= bounds[name][1]:
                    return False
            elif type(value) is not str or not (
                value.isascii() and value.strip() if name in ids else value in choices.get(name, ())
            ):
                return False
        return True

    return is_plain


def _are_plain(key: Key, numbers: Iterable[Any]) -> bool:
    least, most = key.least, key.most
    return all(type(number) is float and least <= number <= most for number in numbers)


def _are_plain_points(key: Key, points: list[Any]) -> bool:
    return all(type(point) is list and len(point) == 2 for point in points) and _are_plain(key, chain(*points))


def is_list(value: Any) -> bool:
    return isinstance(value, _LISTS) and getattr(value, "ndim", 1) > 0


def normal(name: str) -> str:
    """The one Unicode form in which ids are compared."""
    return unicodedata.normalize("NFC", name)


def _text(key: Key, value: Any) -> str:
    if not isinstance(value, str) or (key.form == "id" and not value.strip()):
        raise bad_values.WrongType
    if key.form != "choice":
        return str(normal(value))
    if value in key.choices:
        return str(value)
    for choice in key.choices:
        if choice.casefold() == value.strip().casefold():
            return choice
    raise bad_values.BadChoice


@lru_cache(maxsize=64)
def _item_key(key: Key, form: Any, dimension: Dimension) -> Key:
    return evolve(key, form=form, dimension=dimension)


def _guess(name: str, known: Collection[str]) -> str | None:
    """The name that a slip, a full-width keyboard or an added unit (`diameter_mm`) most likely stands for."""
    if (synonym := _SYNONYMS.get(name.casefold())) in known:
        return synonym
    stems = [candidate for candidate in known if name.casefold().startswith(f"{candidate}_")]
    return next(iter(Names(known, likeness=0.72).nearest(name, 1) or stems), None)
