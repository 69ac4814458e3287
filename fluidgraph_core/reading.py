"""From a file or a text to plain tables, through the reader that its suffix names."""

from collections.abc import Callable
from pathlib import Path

from fluidgraph_core.descriptors import Reader, Source
from fluidgraph_core.diagnostics import InputError
from fluidgraph_core.document import Parsed
from fluidgraph_core.language import _
from fluidgraph_core.registry import Registry

Guard = Callable[[Path], Path]
"""Sees every path before it is touched. It returns the path to open, or raises `InputError`."""


def read_file(registry: Registry, path: Path, encoding: str | None, guard: Guard | None) -> Parsed:
    allowed = guard(path) if guard else path
    readers: dict[str, Reader] = registry.collect("readers")
    reader = next((reader for reader in readers.values() if path.suffix.lower() in reader.suffixes), readers["toml"])
    try:
        content = allowed.read_bytes()
    except OSError as error:
        message = _("{path} cannot be read: {cause}.").format(path=path, cause=error.strerror)
        raise InputError.of("unreadable_file", message) from None
    return reader.read(Source(content, path, encoding, lambda other: read_file(registry, other, encoding, guard)))


def read_text(registry: Registry, text: str, format: str, encoding: str | None, guard: Guard | None) -> Parsed:
    reader: Reader = registry.get("readers", format)
    return reader.read(Source(text, None, encoding, lambda other: read_file(registry, other, encoding, guard)))
