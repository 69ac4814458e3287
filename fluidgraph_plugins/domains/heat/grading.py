"""From readings to a grade, or to the question that must be answered first."""

from decimal import Decimal

from attrs import frozen

from fluidgraph_plugins.domains.heat.notes import LONGEST_NOTE, Note
from fluidgraph_plugins.domains.heat.notes.readings import Readings
from fluidgraph_plugins.domains.heat.tables import LEVELS, Level, Tables
from fluidgraph_plugins.domains.heat.wording import Language, say, spell


@frozen
class Verdict:
    readings: Readings
    level: Level | None
    """None where a question must be answered first."""
    question: str | None = None
    statements: tuple[str, ...] = ()
    """The readings, the grade, its basis, the response and any caveat, as sentences."""
    confirmed: bool = True
    """False where the readings are a model's, and the note reader did not find the same."""

    @property
    def rank(self) -> int:
        return LEVELS.index(self.level) if self.level else -1


def judge(readings: Readings, tables: Tables, note: Note) -> Verdict:
    language = note.language
    joints = (readings, *readings.others)
    worst = max(joints, key=lambda joint: _rank(joint, tables))
    level = LEVELS[_rank(worst, tables)]
    question = _question(readings, LEVELS.index(level), tables, language)
    if question and level != "critical":
        urgent = any(LEVELS[_rank(doubt.readings, tables)] == "critical" for doubt in readings.doubts)
        warning = (say(language, "may_be_critical"),) if urgent else ()
        return Verdict(readings, None, question, (say(language, "not_graded"), question, *warning))
    return Verdict(worst, level, None, tuple(_statements(worst, level, bool(question), tables, note)))


def _reaches(value: Decimal | None, limit: Decimal | None) -> bool:
    return value is not None and limit is not None and value >= limit


def _rank(readings: Readings, tables: Tables) -> int:
    """The place in LEVELS of the highest grade that the known values reach."""
    grades = (tables.grades[level] for level in LEVELS)
    reached = (_reaches(readings.rise, g.min_rise_c) or _reaches(readings.surface, g.min_surface_c) for g in grades)
    return max((rank for rank, is_reached in enumerate(reached) if is_reached), default=0)


def _question(readings: Readings, rank: int, tables: Tables, language: Language) -> str | None:
    if readings.problem:
        values = say(language, "comma").join(map(spell, readings.quoted))
        return say(language, f"ask_{readings.problem}", *readings.quoted, values=values, limit=LONGEST_NOTE)
    if readings.rise is None:
        missing = "ambient" if readings.surface is not None else "both" if readings.ambient is None else "surface"
        return say(language, f"ask_{missing}", ambient=readings.ambient, surface=readings.surface)
    doubt = next((doubt for doubt in readings.doubts if _rank(doubt.readings, tables) > rank), None)
    return say(language, "ask_doubt", text=doubt.text) if doubt else None


def _statements(readings: Readings, level: Level, unclear: bool, tables: Tables, note: Note) -> list[str]:
    grade, language = tables.grades[level], note.language
    response = grade.isolated_response if grade.isolated_response and note.bars_live_work else grade.response
    values = {"ambient": readings.ambient, "surface": readings.surface, "rise": readings.rise}
    known = (say(language, name, value=value) for name, value in values.items() if value is not None)
    lines = [
        say(language, "grade", label=grade.label[language]),
        say(language, "readings", readings=say(language, "comma").join(known)),
    ]
    if _reaches(readings.rise, grade.min_rise_c):
        lines.append(say(language, "by_rise", limit=grade.min_rise_c))
    if _reaches(readings.surface, grade.min_surface_c):
        lines.append(say(language, "by_surface", limit=grade.min_surface_c))
    if level == "none":
        lines.append(say(language, "below_all", limit=tables.grades["general"].min_rise_c))
    lines.append(say(language, "response", response=response[language]))
    if unclear:
        lines.append(say(language, "critical_anyway"))
    if readings.surface is None and (limit := tables.grades["critical"].min_surface_c) is not None:
        lines.append(say(language, "surface_unchecked", limit=limit))
    return lines
