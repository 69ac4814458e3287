"""From a file or a text to plain tables, through the reader that its suffix names."""

import stat
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Unpack

from attrs import evolve

from fluidgraph_core.descriptors import Reader, Source
from fluidgraph_core.diagnostics import Diagnostic, InputError
from fluidgraph_core.document.document import Document, Parsed
from fluidgraph_core.language import _
from fluidgraph_core.options import LoadOptions, check_load_options, wrong_type
from fluidgraph_core.plugins.registry import Registry

MOST_MEGABYTES = 500
"""Room for about five million elements as TOML, and more as .inp."""


def source_of(
    registry: Registry,
    options: LoadOptions,
    path: Path | None,
    text: str = "",
    contents: dict[str | None, bytes | str] | None = None,
) -> Source:
    """The content of a file, or else a text."""
    check_load_options(options)
    contents = {} if contents is None else contents
    if (encoding := options.get("encoding")) is not None:
        check_encoding(encoding)

    def read(other: Path, **changes: Unpack[LoadOptions]) -> Parsed:
        return parse(registry, source_of(registry, options | changes, other, contents=contents))

    _limit_size(len(text), None)
    content = _content(path, (options.get("guard") or Path)(path)) if path else text
    contents[str(path) if path else None] = content
    return Source(content, path, options, partial(source_of, registry, options, contents=contents), read, contents)


def model_as_text(registry: Registry, model: object) -> tuple[str, str]:
    """Another library's model as text, with the name of its reader."""
    for name, reader in registry.collect("readers").items():
        with registry.blaming("readers", name):
            if (text := reader.text_of(model)) is not None:
                return text, name
    raise wrong_type("path", model, _("Give the path of a network file, or a WNTR model."))


def parse(registry: Registry, source: Source, format: str = "toml") -> Parsed:
    """`format` names the reader where no suffix does."""
    readers: dict[str, Reader] = registry.collect("readers")
    suffix = source.path and source.path.suffix.lower()
    reader: Reader = registry.get("readers", next((n for n in readers if suffix in readers[n].suffixes), format))
    with registry.blaming("readers", reader.name):
        return reader.read(source)


def with_overlays(registry: Registry, document: Document, source: Source) -> Document:
    overlays = registry.collect("overlays").values() if isinstance(document.tables, Mapping) else ()
    for overlay in sorted(overlays, key=lambda overlay: -overlay.priority):
        with registry.blaming("overlays", overlay.name):
            document = evolve(document, parsed=overlay.apply(document, source))
    return document


def refusal(code: str, path: Path | None, message: str, suggestion: str) -> InputError:
    """Reject a file as a whole."""
    return InputError([Diagnostic(code, "error", message, suggestion=suggestion, file=str(path) if path else None)])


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
    raise refusal("unreadable_file", path, message, _("Check the path and the name of the file."))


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
