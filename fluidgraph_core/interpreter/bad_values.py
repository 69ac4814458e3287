"""What a file holds that cannot be used. The reading records it, and the rule for each cause words it."""

from collections.abc import Collection, Mapping
from typing import Any

from attrs import define

from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.language import _
from fluidgraph_core.model.keys import Key

_LONGEST_SHOWN = 60


class Unfit(ValueError):
    """The causes of a bad value are the kinds of this and of `UnitError`."""


class UnknownTable(Unfit):
    pass


class UnknownKey(Unfit):
    pass


class FixedKey(Unfit):
    """A default or a scenario gives one of the keys that say which element a row is."""


class WrongType(Unfit):
    pass


class NotATable(WrongType):
    pass


class NotRows(WrongType):
    """Something other than a list of tables."""


class NotAPoint(WrongType):
    pass


class NominalSize(Unfit):
    """A diameter such as DN25."""


class BadChoice(Unfit):
    pass


class OutOfRange(Unfit):
    pass


class PastLimit(OutOfRange):
    """A finite number of the right sign that is too large or too small."""


@define
class BadValue:
    path: KeyPath
    value: Any
    cause: type[ValueError]
    key: Key | None = None
    """What the value had to fit; for an item of a list, what the item had to."""
    known: Collection[str] = ()
    """For an unknown key or table: those that can stand there."""
    meant: str | None = None
    """For an unknown key or table: the one that it is likely a misspelling of."""

    @property
    def name(self) -> str:
        """The key as written."""
        return next((step for step in reversed(self.path) if isinstance(step, str)), "")

    @property
    def choices(self) -> tuple[str, ...]:
        return self.key.choices if self.key else ()

    @property
    def shown(self) -> str:
        """The value, short enough for a message."""
        value = self.value
        if isinstance(value, Mapping):
            return _("a table")
        if isinstance(value, list | tuple | set):
            return _("a list")
        if isinstance(value, int) and abs(value) > 10**_LONGEST_SHOWN:  # str() refuses the longest
            return _("a number of very many digits")
        text = str(value).lower() if isinstance(value, bool) else str(value)
        text = text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"
        return f'"{text}"' if isinstance(value, str) else text
