"""From a file or a text to plain tables, through the reader that its suffix names."""

import stat
from collections.abc import Callable
from pathlib import Path

from fluidgraph_core.descriptors import Reader, Source
from fluidgraph_core.diagnostics import Diagnostic, InputError, internal_error
from fluidgraph_core.document.document import Parsed
from fluidgraph_core.language import _
from fluidgraph_core.plugins.registry import Registry

Guard = Callable[[Path], Path]
"""Sees every path before it is touched. It returns the path to open, or raises `InputError`."""

MOST_MEGABYTES = 500
"""Room for about five million elements as TOML, and more as .inp."""


def read_file(registry: Registry, path: Path, encoding: str | None, guard: Guard | None) -> Parsed:
    content = _content(path, guard(path) if guard else path)
    readers: dict[str, Reader] = registry.collect("readers")
    name = next((name for name, reader in readers.items() if path.suffix.lower() in reader.suffixes), "toml")
    return _read(registry, name, content, path, encoding, guard)


def read_text(registry: Registry, text: str, format: str, encoding: str | None, guard: Guard | None) -> Parsed:
    _limit_size(len(text), None)
    return _read(registry, format, text, None, encoding, guard)


def refusal(code: str, path: Path | None, message: str, suggestion: str) -> InputError:
    """Reject a file as a whole."""
    return InputError([Diagnostic(code, "error", message, suggestion=suggestion, file=str(path) if path else None)])


def _read(
    registry: Registry, name: str, content: bytes | str, path: Path | None, encoding: str | None, guard: Guard | None
) -> Parsed:
    reader: Reader = registry.get("readers", name)
    if encoding is not None:
        check_encoding(encoding)
    try:
        return reader.read(Source(content, path, encoding, lambda other: read_file(registry, other, encoding, guard)))
    except InputError:
        raise
    except Exception as error:
        raise InputError([internal_error(error, reader.name)]) from None


def _content(path: Path, allowed: Path) -> bytes:
    try:
        status = allowed.stat()
        if stat.S_ISREG(status.st_mode):
            _limit_size(status.st_size, path)
            return allowed.read_bytes()
        if stat.S_ISDIR(status.st_mode):
            message = _("'{path}' is a folder, not a file.").format(path=path)
        else:
            message = _("'{path}' is a device or a pipe, not a file.").format(path=path)
    except FileNotFoundError:
        message = _("The file '{path}' does not exist.").format(path=path)
    except (OSError, ValueError) as error:
        message = _("'{path}' cannot be read: {cause}.").format(path=path, cause=getattr(error, "strerror", error))
    raise refusal("unreadable_file", path, message, _("Give the path of a .toml or .inp file."))


def _limit_size(size: int, path: Path | None) -> None:
    if size > MOST_MEGABYTES * 10**6:
        message = _("The file is larger than the limit of {limit} MB.").format(limit=MOST_MEGABYTES)
        raise refusal("input_too_large", path, message, _("Check that it is a network file, or split the network."))


def check_encoding(encoding: str) -> None:
    try:
        b"\xff".decode(encoding, "backslashreplace")
    except (LookupError, ValueError):
        message = _("'{encoding}' is not a text encoding.").format(encoding=encoding)
        raise refusal("unreadable_file", None, message, _("Name one such as utf-8, cp1252 or gbk.")) from None
