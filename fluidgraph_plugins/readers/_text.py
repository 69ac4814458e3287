"""What every reader does with text before its own grammar applies."""

import codecs
import re

from fluidgraph_core import Diagnostic, InputError, Place, Source
from fluidgraph_core.diagnostics import Severity
from fluidgraph_core.language import N_, _
from fluidgraph_core.plugins import refusal

EXPORT_ADVICE = N_("In EPANET, choose File > Export > Network to get an .inp file.")
ENCODING_ADVICE = N_("Name the file's code page, as in --encoding cp1252 or --encoding gbk.")
UNDECODED = re.compile(r"\\x[89a-f][0-9a-f]")
"""A byte that is no text in the encoding used."""

_WIDE_TEXT = re.compile(rb"\xff\xfe|\xfe\xff|\0?(?:[^\0]\0){3}")
_LONGEST_LINE_SHOWN = 2000


def text_of(source: Source, encoding: str, errors: str, if_wide: str | None = None) -> str:
    """A source's text, with every kind of line end as a line feed. `if_wide` is the advice for UTF-16."""
    content = source.content
    if isinstance(content, bytes):
        if _WIDE_TEXT.match(content) and len("a".encode(encoding).removeprefix(codecs.BOM_UTF8)) == 1:
            message = _("The file is saved as UTF-16, which some editors call Unicode.")
            raise refusal("unreadable_file", source.path, message, if_wide or _("Save it again as UTF-8."))
        if b"<EPANET2>" in content[:16]:
            message = _("This is EPANET's binary project file, not its text form.")
            raise refusal("unreadable_file", source.path, message, _(EXPORT_ADVICE))
        content = content.decode(encoding, errors)
    text = content.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise empty(source)
    return text


def empty(source: Source) -> InputError:
    advice = _("Check that it was saved, and that it is the file you meant.")
    return refusal("unreadable_file", source.path, _("The file is empty, or holds only comments."), advice)


def place(line: int, column: int, text: str, file: str | None) -> Place:
    """An endless line is not quoted, since each of its faults would repeat it."""
    return Place(line, column, text if len(text) <= _LONGEST_LINE_SHOWN else "", file)


def fault_at(
    at: Place | None,
    code: str,
    message: str,
    suggestion: str,
    location: str | None = None,
    field: str | None = None,
    severity: Severity = "error",
) -> Diagnostic:
    where = (at.line, at.column, at.file, at.text) if at else ()
    return Diagnostic(code, severity, message, location, field, suggestion, {}, *where)
