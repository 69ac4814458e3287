"""The language of messages, held per thread or task so that two callers never disturb each other."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from gettext import NullTranslations

_ENGLISH = NullTranslations()
_catalog: ContextVar[NullTranslations] = ContextVar("catalog", default=_ENGLISH)


def _(message: str) -> str:
    """Translate a message; fill it in afterwards with `str.format`."""
    return _catalog.get().gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalog.get().ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a message that is defined at import and passed to `_` when it is shown."""
    return message


@contextmanager
def translating(catalog: NullTranslations) -> Iterator[None]:
    token = _catalog.set(catalog)
    try:
        yield
    finally:
        _catalog.reset(token)
