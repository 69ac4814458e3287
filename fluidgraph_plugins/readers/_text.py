"""What every reader does with text before its own grammar applies."""

import re
import unicodedata

from fluidgraph_core import Source
from fluidgraph_core.language import N_, _

_SLIPS = (
    (r"^\s*(?:```|~~~)", N_("This is a pasted code fence. Delete the line.")),
    (r"[“”„‟‘’‚«»]", N_('The line has curly quotes. Type straight ones (") instead.')),
    (r"[\u00a0\u2007\u202f]", N_("The line has a no-break space. Type an ordinary space instead.")),
    (r"[\u3000\uff01-\uff5e【】。]", N_("The line has full-width characters. Type their ASCII forms instead.")),
    (r"[\u2010-\u2015\u2212]", N_("The line has a typographic dash. Type a plain hyphen (-) instead.")),
    (r"[\u00ad\u200b-\u200f\u2060\ufeff]", N_("The line has an invisible character. Type it afresh.")),
    (r"\d,\d", N_("This looks like a decimal comma. Write a decimal point, and no thousands separator.")),
)


def text_of(source: Source, encoding: str, errors: str) -> str:
    """A source's text, with every kind of line end as a line feed."""
    text = source.content if isinstance(source.content, str) else source.content.decode(encoding, errors)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def slip_in(text: str) -> str | None:
    """Advice on what a word processor, a chat window or another keyboard left in a text that did not parse."""
    return next((_(advice) for pattern, advice in _SLIPS if re.search(pattern, text)), None)


def normal(name: str) -> str:
    """The one Unicode form in which ids are compared."""
    return unicodedata.normalize("NFC", name)
