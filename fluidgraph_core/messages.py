"""Sentences that keep their quantities as values, so that a report can word them in the reader's units."""

from collections.abc import Mapping, Sequence
from typing import Any


class Measure(str):
    """A quantity as JSON's sentences word it. `kind` is that of a report's column, and `value` is in SI units."""

    __slots__ = ("kind", "value")
    kind: str
    value: float

    @classmethod
    def of(cls, kind: str, value: float, text: str) -> "Measure":
        measure = cls(text)
        measure.kind, measure.value = kind, value
        return measure


class Message(str):
    """A sentence that holds measures, with what it was made of."""

    __slots__ = ("named_parts", "parts", "template")
    template: str
    parts: Sequence[Any]
    named_parts: Mapping[str, Any]


_WITH_VALUES = {Measure, Message}


class Template(str):
    """What `_` returns. Filled in with a measure or a message, it gives a message; otherwise, plain text."""

    __slots__ = ()

    def format(self, *parts: Any, **named_parts: Any) -> str:
        text = str.format(self, *parts, **named_parts)
        if _WITH_VALUES.isdisjoint(map(type, parts)) and _WITH_VALUES.isdisjoint(map(type, named_parts.values())):
            return text
        message = Message(text)
        message.template, message.parts, message.named_parts = str(self), parts, named_parts
        return message
