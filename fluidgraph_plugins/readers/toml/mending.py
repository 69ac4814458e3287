"""Every syntax error of a TOML text with its likely cause, and a sound text in its place where the intent is plain."""

import json
import re

import tomli
from attrs import evolve

from fluidgraph_core import Diagnostic, Place
from fluidgraph_core.diagnostics import Edit
from fluidgraph_core.document import ROW_TABLES, TABLES
from fluidgraph_core.language import N_, _
from fluidgraph_plugins.advice import slip_in
from fluidgraph_plugins.readers._text import fault_at
from fluidgraph_plugins.readers.toml.locator import Lines
from fluidgraph_plugins.readers.toml.scanning import ASSIGNMENT, statements

REPEATED_ADVICE = N_("State each key and table once. Each row of a list needs its own header, such as [[nodes]].")

_CAUSES = (
    (
        r"[\x00-\x08\x0b-\x1f\x7f]",
        N_("The line has a control character, such as NUL. Delete it, or type the line afresh."),
    ),
    (r"(?i)=\s*(?:true|false|yes|no)\s*(?:#|$)", N_("Write true or false, in lower case and without quotes.")),
    (r"=\s*[-+]?(?:\.\d+|\d+\.|0\d+)(?:[eE][-+]?\d+)?\s*(?:#|$)", N_("Write a number as in 0.5, 5.0 or 5.")),
    (
        r'=\s*[-+]?[\d.]+(?:[eE][-+]?\d+)?\s*[^\d\s#"=.,][^"=]*$',
        N_('Put a number with a unit in quotes, as in "2 L/s".'),
    ),
    (r"""=\s*\[?\s*[^\W\d][^"'=]*$""", N_('Put text in straight quotes, as in "J1".')),
    (r"=\s*(?:#|$)", N_("Write a value after the equals sign, or delete the line.")),
    (r'=\s*".*\\', N_("In double quotes a backslash starts an escape. Use single quotes or forward slashes.")),
    (r"^\s*(?:;|//)", N_("A comment starts with #.")),
    (r"^\s*[^=\[]*[^\x00-\x7f][^=]*=", N_("Put each part of a key that is not plain ASCII in straight quotes.")),
    (r"^\s*[\w.-]+\s*:", N_("Write an equals sign between a key and its value.")),
)
_ANY_QUOTES = re.compile("[\"'“”„‘’«＂]([^\"'“”‘’»＂]*)")
_STRAIGHT = str.maketrans("“”„＂‘’−–＝，［］", '""""\'\'--=,[]')
_FENCES = ("```", "~~~")
_WORD, _TEXT, _COMMENT = re.compile(r"\w+"), re.compile(r'["“„＂]([^"“”＂\\]*)["”＂]'), re.compile(r"(?<!\s)\s*#.*")
_NO_TEXT = re.compile(r"(?i)\d[,，]\d|=\s*(?:true|false|yes|no|[-+\d.e]*)\s*(?:#|$)")
_STAND_IN = "nan"
"""For a list or table that cannot be read."""
_USUAL_ADVICE = N_("Check the quotes, brackets and commas here and just above.")
_HEADER = re.compile(r"\[+ *(\w+)[\] ]*(?:#.*)?")
_SINGLE_HEADER = re.compile(r"\[ *(\w+) *\] *(?:#.*)?")


def mend(text: str, file: str | None) -> tuple[list[Diagnostic], str | None]:
    """The faults, and a text without them that has the same lines. It is None if some statement is past guessing."""
    lines, faults = Lines(text, file), []
    pieces, copied, mendable = [], 0, True
    stated: set[str] = set()
    repeats = 0
    for start, end in statements(text):
        statement = text[start:end]
        if statement.startswith("["):
            stated, repeats = set(), 0
        key = pair[1] if (pair := ASSIGNMENT.match(statement)) else None
        if key in stated:
            if not repeats:
                message = _("'{key}' is stated twice in one table.").format(key=key)
                faults.append(fault_at(lines.place(start), "syntax_error", message, _(REPEATED_ADVICE)))
            repeats += 1
            # A second id, or several repeats, are a whole row whose header was forgotten.
            mended = None if key == "id" or repeats > 1 else "\n" * statement.count("\n")
        elif (header := _SINGLE_HEADER.fullmatch(statement)) and header[1] in ROW_TABLES:
            message = _("[{table}] needs double brackets.").format(table=header[1])
            mended = _mended(statement)
            fault = fault_at(lines.place(start), "syntax_error", message, _(REPEATED_ADVICE))
            faults.append(_with_edit(fault, statement, mended))
        else:
            stated.update([key] if key else [])
            if (error := _error_in(statement)) is None:
                continue
            mended = _mended(statement)
            fault = syntax_error(lines.place(start + min(error.pos, len(statement.rstrip()))), error)
            faults.append(_with_edit(fault, statement, mended))
        mendable &= mended is not None
        pieces += [text[copied:start], mended or ""]
        copied = end
    return faults, "".join(pieces) + text[copied:] if mendable else None


def syntax_error(at: Place, error: tomli.TOMLDecodeError, advice: str | None = None) -> Diagnostic:
    line = at.text[:200].partition("#")[0]
    causes = (_(cause) for pattern, cause in _CAUSES if re.search(pattern, line))
    advice = advice or slip_in(line) or next(causes, _(_USUAL_ADVICE))
    return fault_at(at, "syntax_error", _("This is not valid TOML: {cause}.").format(cause=error.msg), advice)


def _with_edit(fault: Diagnostic, statement: str, mended: str | None) -> Diagnostic:
    if mended is None or mended.endswith(_STAND_IN):
        return fault
    # Not where a word or a quoted text is lost or changed, or where quotes only put off the question of a value.
    is_kept = _WORD.findall(statement) == _WORD.findall(mended) and all(
        text in mended for text in _TEXT.findall(statement)
    )
    is_sure = statement.startswith(_FENCES) or (is_kept and not _NO_TEXT.search(statement))
    return evolve(fault, edit=Edit(statement.rstrip(), mended.rstrip(), is_sure))


def _error_in(statement: str) -> tomli.TOMLDecodeError | None:
    try:
        tomli.loads(statement)
    except tomli.TOMLDecodeError as error:
        return error
    except (RecursionError, ValueError):
        pass  # parsing the whole text reports these
    return None


def _mended(statement: str) -> str | None:
    """A sound line for a broken one: a value becomes text, a header gets its brackets, a comment its sign."""
    if "\n" in statement:
        return None
    if statement.startswith(_FENCES):
        return ""
    if statement.startswith((";", "//")):
        return "#" + statement.lstrip(";/")
    if (header := _HEADER.fullmatch(statement)) and header[1] in TABLES:
        return f"[[{header[1]}]]" if header[1] in ROW_TABLES else f"[{header[1]}]"
    if not _error_in(straight := statement.translate(_STRAIGHT)):
        return straight
    if not (pair := ASSIGNMENT.match(statement)):
        return None
    value = statement[pair.end() :]
    quoted = _ANY_QUOTES.match(value)
    comment = _COMMENT.search(value, quoted.end() if quoted else 0)
    value = quoted[1] if quoted else value.partition("#")[0].strip()
    mended = pair[0] + (_STAND_IN if value.startswith(("[", "{")) else json.dumps(value, ensure_ascii=False))
    mended += comment[0] if comment and not mended.endswith(_STAND_IN) else ""
    return None if "=" in value or _error_in(mended) else mended
