"""Mends TOML by the edits that its errors carry, and with the values that the user gave. It chooses no number."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from fluidgraph_core import Engine, Key
from fluidgraph_core.diagnostics import Edit
from fluidgraph_core.language import _
from fluidgraph_plugins.agent.quantities import Figure, figures
from fluidgraph_plugins.domains.fluid.parameters import is_readable
from fluidgraph_plugins.domains.fluid.statements import clauses, ids_in, names_key, without

Error = Mapping[str, Any]
_ID = re.compile(r"""\bid *= *["']([^"'\n]+)""")
_VALUE = r"""(?:"[^"]*"|'[^']*'|[^,}#]*[^,}#\s])"""


class Draft:
    def __init__(self, text: str, said: Sequence[str], engine: Engine) -> None:
        self.text, self._schema = text, engine.schema
        self._statements = [clause for words in said for clause in clauses(words)][::-1]  # the latest word counts
        self.changes: list[str] = []
        self.used: set[str] = set()
        """The user's clauses that gave a value."""

    def mend(self, errors: Sequence[Error]) -> bool:
        """Whether anything could be changed."""
        lines, before = self.text.split("\n"), self.text
        edited = list(lines)
        for error in errors:
            if error["line"] and error["line"] <= len(lines):
                old = edited[error["line"] - 1]
                new = self._stated(old, error, errors, lines) or _edited(old, error)
                if new is not None and new != old:
                    edited[error["line"] - 1] = new
                    change = (
                        f"+ {new.splitlines()[-1]}" if new.startswith(f"{old}\n") else f"{old.strip()} → {new.strip()}"
                    )
                    self.changes.append(_("Line {line}: {problem}").format(line=error["line"], problem=change))
        self.text = "\n".join(edited)
        return self.text != before

    def _stated(self, line: str, error: Error, errors: Sequence[Error], lines: Sequence[str]) -> str | None:
        if not (field := error["field"]):
            return None
        owner, ids = _owner(lines, error["line"] - 1), set(_ID.findall(self.text))
        for clause in self._statements:
            assigned = re.search(rf"\b{re.escape(field)} *= *[\"']?([^\s\"']+)", clause)
            named = ids_in(clause[: assigned.start()] if assigned else clause, ids)
            if named and owner not in named:
                continue
            if (key := self._key(error)) and key.form == "number":
                figure = self._figure_for(clause, error, errors, named)
                value = figure and _as_toml(figure)
            else:
                value = assigned and json.dumps(assigned[1], ensure_ascii=False)
            if value:
                self.used.add(clause)
                return _with_value(line, field, value)
        return None

    def _key(self, error: Error) -> Key | None:
        table = re.match(r"\[+(\w+)", error["location"] or "")
        return self._schema.keys(table[1]).get(error["field"]) if table else None

    def _figure_for(self, clause: str, error: Error, errors: Sequence[Error], named: set[str]) -> Figure | None:
        clause = without(clause, named)
        if len(found := list(figures(clause))) != 1:
            return None
        if names_key(clause, error["field"]):
            return found[0]
        # A quantity alone answers the one question that it fits.
        unit, rest = found[0].unit, clause.replace(found[0].text, "")
        fitting = [each for each in errors if unit and (key := self._key(each)) and key.dimension is unit.measures]
        return found[0] if fitting == [error] and re.fullmatch(r"(?i)(?:\W|use|it|is|s|[用是为])*", rest) else None


def _as_toml(figure: Figure) -> str:
    return json.dumps(figure.text, ensure_ascii=False) if is_readable(figure.text) else f"{figure.si:.10g}"


def _owner(lines: Sequence[str], index: int) -> str | None:
    """The id of the row that a line belongs to."""
    if own := _ID.search(lines[index]):
        return own[1]
    headings = [number for number, line in enumerate(lines) if line.lstrip().startswith("[")]
    start = max((number for number in headings if number <= index), default=0)
    end = min((number for number in headings if number > index), default=len(lines))
    found = _ID.search("\n".join(lines[start:end]))
    return found[1] if found else None


def _with_value(line: str, field: str, value: str) -> str:
    if present := re.search(rf"\b{re.escape(field)} *= *({_VALUE})", line):
        return line[: present.start(1)] + value + line[present.end(1) :]
    return line.replace("{", f"{{ {field} = {value},", 1) if "{" in line else f"{line}\n{field} = {value}"


def _edited(line: str, error: Error) -> str | None:
    """Apply the diagnostic's own edit."""
    return Edit(**error["edit"]).applied_to(line, error["column"] or 1) if error["edit"] else None
