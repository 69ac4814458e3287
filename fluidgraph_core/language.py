"""The language of messages, held per thread or task so that two callers never disturb each other."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from fluidgraph_core.messages import Template

ENGLISH = "en"
_UNTRANSLATED = NullTranslations()
_catalog: ContextVar[NullTranslations] = ContextVar("catalog", default=_UNTRANSLATED)


def _(message: str) -> str:
    """Translate a message; fill it in afterwards with `str.format`."""
    text = _catalog.get().gettext(message)
    return Template(text) if "{" in text else text


def ngettext(singular: str, plural: str, count: int) -> str:
    return Template(_catalog.get().ngettext(singular, plural, count))


def N_(message: str) -> str:
    """Mark a message that is defined at import and passed to `_` when it is shown."""
    return message


def current_language() -> str:
    return _catalog.get().info().get("language", ENGLISH)


@contextmanager
def translating(catalogs: Iterable[Path]) -> Iterator[None]:
    """Word what is made inside the block by these compiled catalogs; with none, in English."""
    found = [GNUTranslations(BytesIO(path.read_bytes())) for path in catalogs]
    for further in found[1:]:
        found[0].add_fallback(further)
    token = _catalog.set(found[0] if found else _UNTRANSLATED)
    try:
        yield
    finally:
        _catalog.reset(token)
