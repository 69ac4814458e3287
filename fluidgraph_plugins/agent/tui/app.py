"""The application: a title bar, the trace, an input box and its commands."""

from collections.abc import Sequence
from contextvars import copy_context
from functools import partial
from math import inf
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import ClassVar, cast, get_args

from attrs import evolve
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from fluidgraph_core import InputError
from fluidgraph_core.diagnostics import internal_error
from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.agent.approval import Mode, approver
from fluidgraph_plugins.agent.choosing import KIND, case_of, configured_model, domain_named, domain_with_cases
from fluidgraph_plugins.agent.conversation import MOST_STEPS, Conversation
from fluidgraph_plugins.agent.domain import Domain, Setting
from fluidgraph_plugins.agent.events import AgentEvent, Listener, Style, styled_lines
from fluidgraph_plugins.agent.model import Model, OfflinePlanner
from fluidgraph_plugins.agent.tui.widgets import ApprovalDialog, Entry, Pane
from fluidgraph_plugins.reporting.terminal import printable

_HELP = {
    ":case 1|2": N_("Run a built-in case."),
    ":mock": N_("Use the offline planner."),
    ":real": N_("Use the configured model."),
    ":approve MODE": N_("Decide high-risk writes: interactive, auto or reject."),
    ":domain [NAME]": N_("List the domains, or change to one."),
    ":network FILE": N_("Name the file that questions are about."),
    ":clear": N_("Clear the trace and start a new conversation."),
    ":help": N_("Show these commands."),
    ":quit": N_("Leave."),
}
_READY, _WORKING, _ASKING = N_("ready"), N_("working"), N_("waiting for y/n")


class AgentApp(App[None]):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(
        self,
        domain: Domain,
        setting: Setting,
        model: Model | None = None,
        mode: Mode = "interactive",
        listeners: Sequence[Listener] = (),
        most_steps: int = MOST_STEPS,
    ) -> None:
        super().__init__()
        self.domain, self.setting, self.model, self.mode = domain, setting, model or OfflinePlanner(), mode
        self.state = _READY
        self._listeners, self._most_steps = [self._heard, *listeners], most_steps
        self._conversation: Conversation | None = None
        self._title, self.trace, self.entry = Static(id="title", markup=False), Pane(), Entry()

    def compose(self) -> ComposeResult:
        yield from (self._title, self.trace, self.entry)
        hints = _("Enter send · ↑↓ PgUp PgDn scroll · Ctrl+U clear · Ctrl+C quit · :help")
        yield Static(hints, id="hints", markup=False)

    def on_mount(self) -> None:
        self.trace.can_focus = False
        self.entry.focus()
        self._do_help("")
        self._enter(_READY)

    def on_unmount(self) -> None:
        if self._conversation:
            self._conversation.close()

    def action_page(self, pages: int) -> None:
        self.trace.move(pages * (self.trace.size.height - 1))

    def action_submit(self) -> None:
        self.entry.last_typed = -inf
        if not (text := self.entry.text.strip()):
            return
        is_command = text.startswith((":", "："))
        name, _space, argument = text[1:].partition(" ")
        if self.state != _READY and not (is_command and name in ("quit", "help")):
            self._say(_("Still working. Send this again when the state is ready."), "warning")
            return
        try:
            if is_command:
                self._command(name.lower(), argument.strip())
            else:
                self._start(text)
        except InputError as error:
            self._complain(error)
        self.entry.clear()
        self.trace.scroll_end(animate=False)
        self._enter(self.state)

    def _command(self, name: str, argument: str) -> None:
        commands = [usage.split()[0] for usage in _HELP]
        if f":{name}" not in commands:
            raise _not_among(name, commands)
        getattr(self, f"_do_{name}")(argument)

    def _do_quit(self, argument: str) -> None:
        self.exit()

    def _do_mock(self, argument: str) -> None:
        self.model = OfflinePlanner()

    def _do_case(self, number: str) -> None:
        domain = domain_with_cases(self.setting.engine, self.domain)
        text = case_of(domain, number).text
        self.domain, self._conversation = domain, None
        self._start(text)

    def _do_real(self, argument: str) -> None:
        if not (model := configured_model(self.setting.folder)):
            message = _("No model is configured.")
            raise InputError.of("no_model", message, _("Set OPENAI_API_KEY and OPENAI_MODEL; see .env.example."))
        self.model = model

    def _do_approve(self, mode: str) -> None:
        if mode not in get_args(Mode):
            raise _not_among(mode, get_args(Mode))
        self.mode = cast(Mode, mode)

    def _do_domain(self, name: str) -> None:
        if name:
            self.domain, self._conversation = domain_named(self.setting.engine, name), None
        for domain in self.setting.engine.registry.collect(KIND).values():
            self._say(f"{'*' if domain is self.domain else ' '} {domain.name}: {_(domain.description)}")

    def _do_network(self, path: str) -> None:
        self.setting = evolve(self.setting, file=Path(path.strip("'\"")).expanduser() if path else None)
        self._conversation = None
        self._say(f":network {path}", "faint")

    def _do_clear(self, argument: str) -> None:
        self._conversation = None
        self.trace.passages.clear()
        self.trace.clear()

    def _do_help(self, argument: str) -> None:
        self._say("\n".join(f"{usage:16}{_(purpose)}" for usage, purpose in _HELP.items()), "faint")

    def _start(self, text: str) -> None:
        self._enter(_WORKING)
        # A daemon, so that quitting never waits for a slow model.
        Thread(target=copy_context().run, args=(self._converse, text), daemon=True).start()

    def _converse(self, text: str) -> None:
        try:
            conversation = self._conversation = self._conversation or Conversation(
                self.domain, self.setting, listeners=self._listeners, most_steps=self._most_steps
            )
            conversation.model, conversation.approve = self.model, approver(self.mode, self._ask)
            conversation.ask(text)
        except Exception as error:
            self.call_later(self._complain, error)
        self.call_later(self._enter, _READY)

    def _heard(self, event: AgentEvent) -> None:
        if event.kind != "model":  # the title bar shows it
            self.call_later(self.trace.add, event.lines)

    def _ask(self, approval: str) -> bool:
        decision: SimpleQueue[bool | None] = SimpleQueue()
        self.call_later(self._enter, _ASKING)
        self.call_later(lambda: self.push_screen(ApprovalDialog(approval, self.entry.last_typed), decision.put))
        approved = bool(decision.get())
        self.call_later(self._enter, _WORKING)
        return approved

    def _enter(self, state: str) -> None:
        self.state = state
        title = _("{domain} │ {state} │ approve: {mode} │ {model}")
        self._title.update(
            printable(title.format(domain=self.domain.name, state=_(state), mode=self.mode, model=self.model.label))
        )

    def _say(self, text: str, style: Style | None = None) -> None:
        self.trace.add(partial(styled_lines, text, style))

    def _complain(self, error: Exception) -> None:
        for diagnostic in error.diagnostics if isinstance(error, InputError) else [internal_error(error, "agent")]:
            self._say(sentences([diagnostic.message, diagnostic.suggestion]), "bad")


def _not_among(word: str, choices: Sequence[str]) -> InputError:
    message = _("'{word}' is not understood here.").format(word=word)
    return InputError.of("unknown_command", message, _("Choose one of: {names}.").format(names=listing(choices)))
