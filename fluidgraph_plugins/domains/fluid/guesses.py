"""Stops a physical parameter that neither the file nor the user gave, unless they allow a placeholder."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import isclose

from fluidgraph_core import Diagnostic, Dimension, InputError
from fluidgraph_core.document import ROW_TABLES
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.agent.domain import Call, Request, Setting
from fluidgraph_plugins.domains.fluid.parameters import Parameter, changes_in, parameters_in, split_pasted, value_of
from fluidgraph_plugins.domains.fluid.statements import Statement, names_key, statements
from fluidgraph_plugins.domains.fluid.vocabulary import EQUIPMENT, PASS_MARK
from fluidgraph_plugins.tools.runtime.sandbox import Sandbox

GUESSED = "guessed_parameter"
_PLAIN_WORDS = {"needs", "holds"}
"""Keys that are also the verbs of a plain statement, as in "L1 needs 2 bar"."""
_ASSENT = re.compile(r"(?i)\b(?:use|it|is|s|should|be|make|set|to|for|needs)\b|[用是为]")
_LEAVE = re.compile(
    r"(?ai)place-?holder|(?:may|can|free to|just|please) guess"
    r"|(?:assume|guess|invent|make up|pick|choose|use) (?:a|an|any|some|the missing|typical|reasonable)\b"
    r"(?: (?:typical|reasonable|sensible|plausible|default|dummy|missing))? ?(?:value|number|figure)"
    r"|占位|(?:假设|假定|随便|估计|猜).{0,3}一个.{0,4}值|(?:典型|经验|默认)值"
)
_DENIAL = re.compile(r"(?ai)\b(?:no|not|never|without|avoid|why|dont|cannot)\b|n['’]t|[?？]|[不别勿禁]|为什么")
_YES = re.compile(r"(?i)(?:y|yes|ok|okay|sure|go ahead|yes,? please|好的?|可以|行|是的?|同意)[.!。！]?")


class Guesses:
    def __init__(self, sandbox: Sandbox, setting: Setting) -> None:
        self._sandbox, self._setting = sandbox, setting
        keys = (each for table in (*ROW_TABLES, "fluid") for each in setting.engine.schema.keys(table).items())
        self._dimensions = {name: key.dimension for name, key in keys if key.form == "number"}
        self.placeholders: list[str] = []
        """Those in the networks that the conversation has used since it last loaded one of the user's own."""

    def check(self, request: Request, call: Call) -> None:
        toml, pass_mark = call.arguments.get("toml"), call.arguments.get("min_pressure")
        repaired = parameters_in(toml) if isinstance(toml, str) else []
        added = self._beyond_the_originals(request, repaired) if repaired else []
        if pass_mark and (value := value_of(pass_mark)) is not None:
            added.append(Parameter("loads", 0, "loads", "min_pressure", value, pass_mark))
        supposed = changes_in(call.arguments.get("set"))
        added += [each for each in supposed if each.key.startswith("min_")]  # a what-if may not move the pass mark
        ids = {each.owner for each in (*repaired, *supposed) if each.table != "scenarios" and each.owner != each.table}
        stated = list(self._statements(request, ids)) if added else []
        guessed = [each for each in added if not any(self._gives(statement, each) for statement in stated)]
        if guessed and not _allows_placeholders(request):
            raise InputError(map(_refusal, guessed))
        # An answer may draw on any call of its request, so only a later request starts afresh.
        is_fresh = (toml or call.arguments.get("path")) and not any(each.reply["ok"] for each in request.exchanges)
        self.placeholders = list(dict.fromkeys([*([] if is_fresh else self.placeholders), *map(str, guessed)]))

    def open_questions(self, request: Request) -> Iterator[str]:
        """Asks for what the model tried to guess, unless it went on without."""
        wanted: dict[str, None] = {}
        for exchange in request.exchanges:
            wanted |= {error["field"]: None for error in exchange.reply["errors"] if error["code"] == GUESSED}
            if exchange.reply["ok"] and exchange.call.tool not in ("read_file", "load_rules"):
                wanted.clear()
        if wanted:
            yield _("No value was guessed. Please give {parameters}, or allow a placeholder.").format(
                parameters=listing(list(wanted))
            )

    def _statements(self, request: Request, ids: set[str]) -> Iterator[Statement]:
        if pass_mark := self._setting.reading.get("min_pressure"):
            yield from statements(f"min_pressure {pass_mark}", ())
        for each in request.conversation:
            yield from statements(split_pasted(each.text)[0], ids)

    def _gives(self, statement: Statement, parameter: Parameter) -> bool:
        """Whether it is this value, and nothing in its clause says that it is meant for something else."""
        *path, key = parameter.key.split(".")
        unit, words = statement.figure.unit, statement.words
        if not isclose(parameter.value, statement.figure.si, rel_tol=1e-3):
            return False
        is_owned = not statement.owners.isdisjoint([parameter.owner, *path])
        if statement.owners and not is_owned and parameter.table not in ("loads", "fluid"):
            return False
        if unit and (dimension := self._dimensions.get(key)) and not _can_measure(unit.measures, dimension):
            return False
        if names_key(words, key):
            return True
        others = [name for name in self._dimensions.keys() - _PLAIN_WORDS if len(name) > 1 and names_key(words, name)]
        if key.startswith(("min_", "required_")):  # "L1 needs a pressure of", but not "the pump gives"
            is_threshold = is_owned or PASS_MARK.search(words) or not (others or EQUIPMENT.search(words))
            if not is_threshold:
                return False
            others = [name for name in others if not key.endswith(f"_{name}")]
        # A number with no unit could be anything, such as the 3 of "the 3 worst", unless it stands alone.
        return not others and bool(unit or not re.search(r"\w", _ASSENT.sub("", words)))

    def _beyond_the_originals(self, request: Request, repaired: list[Parameter]) -> list[Parameter]:
        additions = (_additions(repaired, parameters_in(original)) for original in self._originals(request))
        return min(additions, key=len, default=repaired)

    def _originals(self, request: Request) -> Iterator[str]:
        paths = {str(self._setting.file)} if self._setting.file else set()
        for each in request.conversation:
            yield split_pasted(each.text)[1]
            paths |= {data["path"] for data in each.results("read_file")}
        for path in sorted(paths):
            with suppress(InputError, OSError):
                yield self._sandbox.admit(self._sandbox.locate(path)).read_text("utf-8-sig", "replace")


def _allows_placeholders(request: Request) -> bool:
    """The user's last word on placeholders, or their yes to an offer of one."""
    leave, offered = False, False
    for each in request.conversation:
        words = split_pasted(each.text)[0]
        for clause in re.split(r"[,;!，。；！\n]|\. |(?<=[?？])", words):
            if _LEAVE.search(clause):
                leave = not _DENIAL.search(clause)
        leave = leave or (offered and bool(_YES.fullmatch(words.strip())))
        offered = bool(_LEAVE.search(each.answer))
    return leave


def _can_measure(unit: Dimension | str, dimension: Dimension) -> bool:
    return unit is dimension or (unit, dimension) == (Dimension.LENGTH, Dimension.PRESSURE)  # a head


def _additions(repaired: Sequence[Parameter], original: Sequence[Parameter]) -> list[Parameter]:
    """What a repair added. A number may follow a mended id, key or table, but may not be copied or moved."""
    added, spare = list(repaired), list(original)
    for identity in (
        lambda each: (each.owner, each.key),
        lambda each: (each.table, each.row, each.key),
        lambda each: each.owner,
        lambda each: (each.table, each.row),
        lambda each: (each.row, each.key) if each.owner == each.table else each,
    ):
        unclaimed = defaultdict(list)
        for each in spare:
            unclaimed[identity(each), f"{each.value:.9g}"].append(each)
        rivals = ((each, unclaimed[identity(each), f"{each.value:.9g}"]) for each in added)
        added = [each for each, same in rivals if not (same and same.pop(0))]
        spare = [each for same in unclaimed.values() for each in same]
    return added


def _refusal(guess: Parameter) -> Diagnostic:
    return Diagnostic(
        GUESSED,
        "error",
        _("Neither the file nor the user gave this value of {key} for {owner}.").format(
            key=guess.key, owner=guess.owner
        ),
        field=f"{guess.owner}.{guess.key}",
        suggestion=_("Ask the user for the value, or whether a placeholder may be used."),
    )
