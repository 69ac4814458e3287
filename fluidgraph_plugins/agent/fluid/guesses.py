"""Stops a physical parameter that neither the file nor the user gave."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import isclose

from fluidgraph_core import Diagnostic, InputError
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.agent.domain import Call, Request, Setting
from fluidgraph_plugins.agent.fluid.parameters import Parameter, parameters_in, split_pasted, value_of
from fluidgraph_plugins.agent.fluid.vocabulary import DENIAL, LEAVE, YES
from fluidgraph_plugins.agent.quantities import figures
from fluidgraph_plugins.tools.runtime.sandbox import Sandbox

GUESSED = "guessed_parameter"


class Guesses:
    def __init__(self, sandbox: Sandbox, setting: Setting) -> None:
        self._sandbox, self._setting = sandbox, setting
        self.placeholders: list[str] = []
        """Those in the networks that the conversation has used since it last loaded one of the user's own."""

    def check(self, request: Request, call: Call) -> None:
        toml, pass_mark = call.arguments.get("toml"), call.arguments.get("min_pressure")
        guessed = self._beyond_the_originals(request, toml) if isinstance(toml, str) else []
        if pass_mark and (value := value_of(pass_mark)) is not None:
            guessed.append(Parameter("loads", 0, "loads", "min_pressure", value, pass_mark))
        given = list(self._given(request)) if guessed else []
        guessed = [each for each in guessed if not any(isclose(each.value, value, rel_tol=1e-3) for value in given)]
        if guessed and not _has_leave(request):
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

    def _given(self, request: Request) -> Iterator[float]:
        for text in (*self._setting.reading.values(), *(split_pasted(each.text)[0] for each in request.conversation)):
            yield from (figure.si for figure in figures(text))

    def _beyond_the_originals(self, request: Request, toml: str) -> list[Parameter]:
        repaired = parameters_in(toml)
        additions = (_additions(repaired, parameters_in(original)) for original in self._originals(request))
        return min(additions, key=len, default=repaired)

    def _originals(self, request: Request) -> Iterator[str]:
        paths = {str(self._setting.file)} if self._setting.file else set()
        for each in request.conversation:
            yield split_pasted(each.text)[1]
            paths |= {data["path"] for data in each.results("read_file")}
        for path in sorted(paths):
            try:
                yield self._sandbox.admit(self._sandbox.locate(path)).read_text("utf-8-sig", "replace")
            except (InputError, OSError):
                continue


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
        added = [each for each in added if not _claim(unclaimed[identity(each), f"{each.value:.9g}"])]
        spare = [each for same in unclaimed.values() for each in same]
    return added


def _claim(candidates: list[Parameter]) -> Parameter | None:
    return candidates.pop(0) if candidates else None


def _has_leave(request: Request) -> bool:
    """The user's last word on placeholders, or their yes to an offer of one."""
    leave, offered = False, False
    for each in request.conversation:
        words = split_pasted(each.text)[0]
        for clause in re.split(r"[,;!，。；！\n]|\. |(?<=[?？])", words):
            if LEAVE.search(clause):
                leave = not DENIAL.search(clause)
        leave = leave or (offered and bool(YES.fullmatch(words.strip())))
        offered = bool(LEAVE.search(each.answer))
    return leave


def _refusal(guess: Parameter) -> Diagnostic:
    return Diagnostic(
        GUESSED,
        "error",
        _("Neither the file nor the user gave this value of {key} for {owner}.").format(
            key=guess.key, owner=guess.owner
        ),
        field=f"{guess.owner}.{guess.key}",
        suggestion=_("Ask the user for the value, or for leave to use a placeholder."),
    )
