"""Applying the edits that diagnostics carry, where no other is possible. Every other byte of the file stays."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import frozen

from fluidgraph_core import Diagnostic, InputError
from fluidgraph_core.language import _
from fluidgraph_plugins.writers import drafting

_MOST_ROUNDS = 10
"""One fault can hide another, as a misspelt table does its keys."""
_NUMBER = re.compile(r"[-−]?\d(?:[\d.,]*\d)?")


@frozen
class Fix:
    path: Path
    before: bytes
    after: bytes
    count: int

    def write(self) -> None:
        if not os.access(self.path, os.W_OK) or self.path.read_bytes() != self.before:
            message = _("{path} is read-only or has changed meanwhile, so it was left as it is.").format(path=self.path)
            raise InputError.of("unwritable_file", message)
        with drafting(self.path) as draft:
            draft.write_bytes(self.after)


def fix_for(path: Path, check: Callable[[Path], Iterable[Diagnostic]]) -> Fix | None:
    """`check` gives the file's diagnostics as if its content were that of the path that it is given."""
    if not any(map(_is_sure, found := list(check(path)))):
        return None
    before = content = path.read_bytes()
    count = 0
    with TemporaryDirectory() as folder:
        for _round in range(_MOST_ROUNDS):
            content, applied = _edited(content, [d for d in found if d.file == str(path) and _is_sure(d)])
            if not applied:
                break
            count += applied
            (draft := Path(folder, path.name)).write_bytes(content)
            found = list(check(draft))
    return Fix(path, before, content, count) if count else None


def _is_sure(diagnostic: Diagnostic) -> bool:
    """An edit that changes a figure would choose a value, or another element."""
    edit = diagnostic.edit
    return bool(edit and edit.is_sure and diagnostic.line and _NUMBER.findall(edit.old) == _NUMBER.findall(edit.new))


def _edited(content: bytes, diagnostics: list[Diagnostic]) -> tuple[bytes, int]:
    lines, count = content.splitlines(keepends=True), 0
    is_utf8 = content.decode(errors="replace").encode() == content
    for found in sorted(diagnostics, key=lambda d: -(d.column or 0)):  # from the right, so that columns hold
        if (edit := found.edit) and (line := found.line or 0) <= len(lines) and (is_utf8 or edit.new.isascii()):
            text = lines[line - 1].decode(errors="surrogateescape")
            if (edited := edit.applied_to(text, found.column or 1)) not in (None, text):
                lines[line - 1], count = (edited or "").encode(errors="surrogateescape"), count + 1
    return b"".join(lines), count
