"""Work orders: their text, their names, and writing them safely."""

import hashlib
import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent

from attrs import frozen

from fluidgraph_plugins.domains.heat.grading import Verdict
from fluidgraph_plugins.domains.heat.notes.method import Method
from fluidgraph_plugins.domains.heat.notes.site import Site
from fluidgraph_plugins.domains.heat.tables import Tables
from fluidgraph_plugins.domains.heat.wording import Language, say


@frozen
class Order:
    day: date
    verdict: Verdict
    site: Site
    method: Method
    note: str
    equipment: str
    language: Language

    @property
    def risks(self) -> list[str]:
        """Why it waits for a person's approval, as keys of the wording."""
        critical = ["risk_critical"] if self.verdict.level == "critical" else []
        return [*critical, f"risk_{self.method}"] if self.method in ("outage", "unclear") else critical

    @property
    def id(self) -> str:
        """The same all day for one note, grade and kind of work, however a model words the rest."""
        subject = self.note.split() or (self.equipment, self.verdict.readings)
        digest = hashlib.sha256(ascii((subject, self.verdict.level, not self.risks)).encode()).hexdigest()
        return f"WO-{self.day:%Y%m%d}-{digest[:10]}"

    def markdown(self, tables: Tables) -> str:
        language = self.language
        facts = [say(language, "order_date", date=self.day), *self.verdict.statements]
        if self.site.voltage:
            facts.insert(1, say(language, "order_voltage", voltage=self.site.voltage))
        if self.site.has_other_joints:
            facts.append(say(language, "order_hottest"))
        is_for_dispatch = self.verdict.level == "critical" and self.method == "live"
        facts.append(say(language, "order_unstated" if is_for_dispatch else f"order_{self.method}"))
        sections = {
            "order_materials": _bullets(material_lines(self.site, tables, language)),
            "order_measures": _bullets(rules.text[language] for rules in tables.rules_for(self.site)),
            "order_equipment": _verbatim(self.equipment),
            "order_note": _verbatim(self.note),
        }
        blocks = [f"## {say(language, title)}\n\n{body}" for title, body in sections.items() if body]
        return "\n\n".join([f"# {say(language, 'order_title', id=self.id)}", _bullets(facts), *blocks]) + "\n"


def material_lines(site: Site, tables: Tables, language: Language) -> list[str]:
    materials = tables.materials_for(site)
    return [say(language, "material", code=each.code, demand=each.demand_at(site)[language]) for each in materials]


def place_of(order: Order, folder: Path) -> tuple[Path, bool]:
    """The order's file, and whether it is there already. A name that something else has taken is passed over."""
    paths = (folder / f"{order.id}{f'-{number}' if number > 1 else ''}.md" for number in count(1))
    while os.path.lexists(path := next(paths)):
        if path.is_file() and not path.is_symlink() and order.id.encode() in path.read_bytes():
            return path, True
    return path, False


def write_new(path: Path, text: str) -> bool:
    """Make the file appear whole or not at all. False where another writer came first."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(".tmp", ".", path.parent) as folder, suppress(FileExistsError):
        with (draft := Path(folder, path.name)).open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        _publish(draft, path)
        return True
    return False


def _publish(draft: Path, path: Path) -> None:
    """Give the draft its name in one step, or raise FileExistsError."""
    if sys.platform == "win32":
        draft.rename(path)  # only here does a rename never replace a file
        return
    import fcntl

    try:
        path.hardlink_to(draft)
    except FileExistsError:
        raise
    except OSError:  # no hard links, as on FAT and many shared folders
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)  # writers take turns; closing lets go, even in a crash
            if os.path.lexists(path):
                raise FileExistsError(path) from None
            draft.rename(path)
        finally:
            os.close(folder)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _verbatim(text: str) -> str:
    """An indented block with no control characters, so that the text cannot pass for part of the order."""
    lines = "\n".join(text.strip().splitlines())
    return indent(re.sub(r"[^\n -~]", lambda m: " " if unicodedata.category(m[0])[0] == "C" else m[0], lines), "    ")
