"""The file that a network was read from: which of its lines are about what, and where each section ends."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from fluidgraph_plugins.readers.epanet import options, rules, times
from fluidgraph_plugins.readers.epanet.commands import is_disabled
from fluidgraph_plugins.readers.epanet.draft import Draft, Line
from fluidgraph_plugins.readers.epanet.sections import lines_of, split_sections
from fluidgraph_plugins.writers.epanet.operation import rule_subjects
from fluidgraph_plugins.writers.epanet.rows import Habits, Subject, Words, number


class Original:
    def __init__(self, text: str, decoded: str) -> None:
        """`text` is what gives the very same bytes again, and `decoded` the same as the reader sees it."""
        self.text: list[str] = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
        self._draft = draft = Draft(lines_of(decoded), None)
        self._sections = split_sections(draft)
        self.usual_pattern = options.Options(draft, self._sections["OPTIONS"]).word("PATTERN", "1")
        self.lines: dict[Subject, list[Line]] = defaultdict(list)
        for subject, line in self._subjects():
            self.lines[subject].append(line)
        self.section_ends: dict[str, int] = {}
        """The number of the last line that is not blank in each section, where that comes last."""
        for (name, start), (_next, stop) in pairwise([*draft.headers, ("", len(draft.text) + 1)]):
            self.section_ends[name] = next(n for n in range(stop - 1, start - 1, -1) if draft.text[n - 1].strip())

    def habits(self, link_ids: list[str]) -> Habits:
        named = {name: {line.tokens[0] for line in self._sections[name]} for name in ("DEMANDS", "STATUS", "CURVES")}
        has_ranges = any(len(line.tokens) > 2 for line in self._sections["STATUS"])
        curves: dict[tuple[Words, ...], str] = {}
        for (section, name), lines in self.lines.items():
            if section == "CURVES":
                curves.setdefault(tuple(tuple(number(float(word)) for word in k.tokens[1:3]) for k in lines), name)
        return Habits(named["DEMANDS"], set(link_ids) if has_ranges else named["STATUS"], curves, named["CURVES"])

    def _subjects(self) -> Iterator[tuple[Subject, Line]]:
        blocks = rules.enabled_blocks(self._sections["RULES"])
        for block, subject in zip(blocks, rule_subjects(" ".join(b[0].tokens[1:]) for b in blocks), strict=True):
            yield from ((("RULES", subject), line) for line in block)
        for section, lines in self._sections.items():
            for line in lines if section != "RULES" else []:
                if (about := self._subject(section, line)) is not None:
                    yield about, line

    def _subject(self, section: str, line: Line) -> Subject | None:
        match section:
            case "RESERVOIRS" | "TANKS":
                return "RESERVOIRS" if len(line.tokens) <= 3 else "TANKS", line.tokens[0]
            case "STATUS" if len(line.tokens) > 2:
                return None
            case "CONTROLS":
                return None if is_disabled(line) else (section, "")
            case "TITLE":
                return section, ""
            case "TAGS":
                return section, " ".join([line.tokens[0][:4].upper(), *line.tokens[1:2]])
            case "TIMES":
                return section, times.name_of(self._draft, line)
            case "OPTIONS":
                return section, options.name_of(line) or ""
        return section, line.tokens[0]
