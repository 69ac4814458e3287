"""The domain's sentences, in the two languages that notes come in."""

from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypedDict

import tomli

Language = Literal["en", "zh"]
DATA = Path(__file__).parent / "data"


class Text(TypedDict):
    en: str
    zh: str


def say(language: Language, key: str, *values: object, **named: object) -> str:
    sentence: str = _sentences()[language][key]
    return sentence.format(*map(spell, values), **{name: spell(value) for name, value in named.items()})


def spell(value: object) -> str:
    """A number keeps every digit, so that a ΔT of 39.99 never shows as 40."""
    return f"{value.normalize() + 0:f}" if isinstance(value, Decimal) else str(value)


@cache
def _sentences() -> dict[str, Any]:
    return tomli.loads((DATA / "wording.toml").read_text("utf-8"))
