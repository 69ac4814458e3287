"""The language of messages, held per thread or task so that two callers never disturb each other."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fluidgraph_core.engine import Engine

ENGLISH = "en"
_UNTRANSLATED = NullTranslations()
_catalog: ContextVar[NullTranslations] = ContextVar("catalog", default=_UNTRANSLATED)


def _(message: str) -> str:
    """Translate a message; fill it in afterwards with `str.format`."""
    return _catalog.get().gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalog.get().ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a message that is defined at import and passed to `_` when it is shown."""
    return message


def current_language() -> str:
    return _catalog.get().info().get("language", ENGLISH)


@contextmanager
def speaking(language: str, engine: "Engine | None" = None) -> Iterator[None]:
    """Word the diagnostics, results and reports made inside the block in a language, such as `zh` or `zh_CN`."""
    token = _catalog.set(_translations(language, engine))
    try:
        yield
    finally:
        _catalog.reset(token)


def _translations(language: str, engine: "Engine | None") -> NullTranslations:
    # Both modules word their own messages through this one.
    from fluidgraph_core.diagnostics import InputError
    from fluidgraph_core.engine import default_engine

    code = re.split(r"[-_.]", language.strip().lower())[0]
    if code == ENGLISH:
        return _UNTRANSLATED
    catalogs = (engine or default_engine()).registry.collect("catalogs").values()
    found = [GNUTranslations(BytesIO(c.path.read_bytes())) for c in catalogs if c.language == code]
    if not found:
        known = _(", ").join(sorted({ENGLISH, *(catalog.language for catalog in catalogs)}))
        message = _("There is no translation into '{language}'.").format(language=language)
        raise InputError.of("unknown_language", message, _("Choose one of: {names}.").format(names=known))
    for further in found[1:]:
        found[0].add_fallback(further)
    return found[0]
