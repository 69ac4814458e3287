"""The offline plan: open the network, mend it if need be, and answer from the tools' replies."""

import re
from collections.abc import Generator

from fluidgraph_core import Network
from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_plugins.agent.domain import Plan, Request, Setting, Step
from fluidgraph_plugins.domains.fluid import accounts
from fluidgraph_plugins.domains.fluid.inquiries import inquire, step
from fluidgraph_plugins.domains.fluid.mending import Draft
from fluidgraph_plugins.domains.fluid.parameters import split_pasted
from fluidgraph_plugins.domains.fluid.question import Question, read_question
from fluidgraph_plugins.domains.fluid.statements import clauses
from fluidgraph_plugins.domains.fluid.vocabulary import SUPPOSING
from fluidgraph_plugins.tools.runtime.inputs import NetworkInput
from fluidgraph_plugins.tools.runtime.toolbox import Envelope
from fluidgraph_plugins.tools.runtime.workspace import Workspace

PATH = re.compile(r"[\w./\\:~-]{1,300}\.(?:toml|inp)\b", re.IGNORECASE | re.ASCII)
_LIKE_AN_ID = re.compile(r"(?a)\w*[\d_]\w*|\w+[a-z][A-Z]\w*")
_ROUNDS_OF_MENDING = 6
_NOT_UNDERSTOOD = N_(
    "The offline planner does not understand this. It can analyse, compare or simulate a scenario or a failure, "
    "explain a load, find the worst failures, check N+1, isolate a link, find fire flow and mend a file."
)
_ONLY_FAILURES = N_(
    "The offline planner can only suppose that named links or sources fail, close or open. "
    "For any other change, add a scenario to the file and ask about that."
)


class Planner:
    def __init__(self, workspace: Workspace, setting: Setting) -> None:
        self._workspace, self._setting = workspace, setting
        self._previous = Question()
        self._unanswered = ""
        """The question that is waiting for a network to be mended."""

    def plan(self, request: Request) -> Plan:
        if not (source := self._source(request)):
            return _("No network is named. Start with --network FILE, or paste the network's TOML.")
        source |= self._setting.reading
        words = PATH.sub(" ", split_pasted(request.text)[0])
        reply = yield step("parse_network", **source)
        lines: list[str] = []
        if not reply["ok"]:
            failure = request.exchanges[-1]
            if draft := (yield from self._mend(request, source, reply)):
                failure = next(each for each in reversed(request.exchanges) if each.call.tool == "parse_network")
                words = ", ".join(clause for clause in clauses(words) if clause.strip() and clause not in draft.used)
                if draft.changes:
                    lines += [_("Mended in a copy; your file is unchanged:"), *(f"- {each}" for each in draft.changes)]
            words = self._unanswered = words or self._unanswered
            if not failure.reply["ok"]:
                lines += [_("The network cannot be used:"), accounts.account(failure)]
                if draft:
                    lines.append(_("No value is chosen for you. Correct the file, or give each as: ID key = value"))
                return "\n".join(lines)
        return "\n".join([*lines, (yield from self._answer(request, words, mended=bool(lines)))])

    def _source(self, request: Request) -> dict[str, str]:
        for each in reversed(request.conversation):
            words, pasted = split_pasted(each.text)
            if pasted:
                return {"toml": pasted}
            if (path := PATH.search(words)) and not self._setting.file:
                return {"path": path[0]}
        return {"path": str(self._setting.file)} if self._setting.file else {}

    def _mend(
        self, request: Request, source: dict[str, str], reply: Envelope
    ) -> Generator[Step, Envelope, Draft | None]:
        if (text := source.get("toml")) is None:
            if not source["path"].lower().endswith(".toml") or not any(error["line"] for error in reply["errors"]):
                return None
            read = yield step("read_file", path=source["path"])
            if not read["ok"] or "left_out" in read["data"]:
                return None
            text = read["data"]["content"]
        draft = Draft(text, [split_pasted(each.text)[0] for each in request.conversation], self._setting.engine)
        for _round in range(_ROUNDS_OF_MENDING):
            if not draft.mend([*reply["errors"], *reply["warnings"]]):
                break
            reply = yield step("parse_network", toml=draft.text, **self._setting.reading)
        return draft

    def _answer(self, request: Request, words: str, mended: bool) -> Plan:
        network = self._workspace.network(NetworkInput())
        question, parsed = read_question(words, network), request.exchanges[-1]
        if question.cues & {"follow_up", "remedy"}:
            _carry_over(self._previous, question)
        if question.left_over:
            return _refusal(question.left_over, network)
        lines, cues, figures = [], question.cues, question.figures
        if "fire" in cues and "pressure" not in figures:
            return _("What residual pressure must a hydrant keep? Ask again with it, and its unit.")
        at, pass_mark = figures.get("at"), None if "fire" in cues else figures.get("pressure")
        if at or pass_mark:
            if not (yield step("parse_network", at=at, min_pressure=pass_mark))["ok"]:
                return accounts.account(request.exchanges[-1])
            network = self._workspace.network(NetworkInput())
        if pass_mark:
            lines.append(_("{pressure} is the pass mark only for loads that state none.").format(pressure=pass_mark))
        first = len(request.exchanges)
        yield from inquire(question, network, mended)
        self._previous = question
        if asked := request.exchanges[first:]:
            lines += dict.fromkeys(map(accounts.account, asked))
        elif cues & {"repair", "contents"} and not (question.names_a_case or question.elements):
            lines.append(accounts.account(parsed))
        else:
            lines += [_(_NOT_UNDERSTOOD), accounts.account(parsed)]
        return "\n".join(filter(None, [*lines, *accounts.warnings(request.exchanges)]))


def _refusal(left_over: list[str], network: Network) -> str:
    """Why no answer is given: whatever was left unread could have made it the answer to another question."""
    known = [item.id for item in (*network.scenarios, *network.elements)]
    if name := next((word for word in left_over if _LIKE_AN_ID.fullmatch(word) and word not in known), None):
        message = _("The network has no element or scenario '{name}'.")
        return sentences([message.format(name=name), did_you_mean(nearest(name, known))])
    unknown = [word for word in dict.fromkeys(left_over) if not SUPPOSING.fullmatch(word)] or left_over
    unread = _("Words that it does not know: {words}.").format(words=listing(unknown))
    return sentences([_(_NOT_UNDERSTOOD), _(_ONLY_FAILURES), unread])


def _carry_over(previous: Question, question: Question) -> None:
    """Read "and L2?" as the last question with another subject."""
    if not question.names_a_case:
        question.scenarios, question.fail, question.open = previous.scenarios, previous.fail, previous.open
        question.apart = previous.apart
    if not (question.nodes or question.elements):
        question.nodes, question.elements = previous.nodes, previous.elements
    if question.cues == {"follow_up"}:
        question.cues |= previous.cues
    question.figures = previous.figures | question.figures
