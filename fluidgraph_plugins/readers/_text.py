"""What every reader does with text before its own grammar applies."""

import codecs
import re
import unicodedata

from fluidgraph_core import Diagnostic, InputError, Place, Source
from fluidgraph_core.diagnostics import Severity
from fluidgraph_core.language import N_, _
from fluidgraph_core.reading import refusal

EXPORT_ADVICE = N_("In EPANET, choose File > Export > Network to get an .inp file.")

_SLIPS = (
    (r"^\s*(?:```|~~~)", N_("This is a pasted code fence. Delete the line.")),
    (r"[“”„‟‘’‚«»]", N_('The line has curly quotes. Type straight ones (") instead.')),
    (r"[\u00a0\u2007\u202f]", N_("The line has a no-break space. Type an ordinary space instead.")),
    (r"[\u3000\uff01-\uff5e【】。]", N_("The line has full-width characters. Type their ASCII forms instead.")),
    (r"[\u2010-\u2015\u2212]", N_("The line has a typographic dash. Type a plain hyphen (-) instead.")),
    (r"[\u00ad\u200b-\u200f\u2060\ufeff]", N_("The line has an invisible character. Type it afresh.")),
    (r"\d,\d", N_("This looks like a decimal comma. Write a decimal point, and no thousands separator.")),
)
_WIDE_TEXT = re.compile(rb"\xff\xfe|\xfe\xff|\0?(?:[^\0]\0){3}")
_LONGEST_LINE_SHOWN = 2000


def text_of(source: Source, encoding: str, errors: str) -> str:
    """A source's text, with every kind of line end as a line feed."""
    content = source.content
    if isinstance(content, bytes):
        if _WIDE_TEXT.match(content) and len("a".encode(encoding).removeprefix(codecs.BOM_UTF8)) == 1:
            message = _("The file is saved as UTF-16, which some editors call Unicode.")
            raise refusal("unreadable_file", source.path, message, _("Save it again as UTF-8."))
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
    at: Place,
    code: str,
    message: str,
    suggestion: str,
    location: str | None = None,
    field: str | None = None,
    severity: Severity = "error",
) -> Diagnostic:
    return Diagnostic(code, severity, message, location, field, suggestion, {}, at.line, at.column, at.file, at.text)


def slip_in(text: str) -> str | None:
    """Advice on what a word processor, a chat window or another keyboard left in a text that did not parse."""
    return next((_(advice) for pattern, advice in _SLIPS if re.search(pattern, text)), None)


def normal(name: str) -> str:
    """The one Unicode form in which ids are compared."""
    return unicodedata.normalize("NFC", name)
