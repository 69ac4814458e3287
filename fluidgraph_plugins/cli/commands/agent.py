import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from attrs import asdict, frozen

from fluidgraph_core import Engine
from fluidgraph_plugins.agent import Domain, Setting
from fluidgraph_plugins.agent.approval import Mode, approver
from fluidgraph_plugins.agent.choosing import case_of, configured_model, domain_for, domain_named, domain_with_cases
from fluidgraph_plugins.agent.conversation import MOST_STEPS, Conversation
from fluidgraph_plugins.agent.outcome import Outcome
from fluidgraph_plugins.cli.agent_console import Console, Log, log_text, show_answer
from fluidgraph_plugins.cli.files import note_input, write_file
from fluidgraph_plugins.cli.messages import print_json
from fluidgraph_plugins.cli.options import FORMAT, PATH, Reading, bundle, reading_options, usage_errors
from fluidgraph_plugins.extras import require

_EXITS = {"model_failed": 1, "step_limit": 1, "interrupted": 130}


@frozen
class Task:
    question: tuple[str, ...]
    text: str | None
    case: str | None
    demo: bool
    tui: bool


@frozen
class Conduct:
    auto_approve: bool
    reject: bool
    offline: bool
    max_steps: int
    as_json: bool
    quiet: bool
    log: Path | None

    @property
    def mode(self) -> Mode:
        return "auto" if self.auto_approve else "reject" if self.reject else "interactive"


@click.command("agent")
@bundle(
    "task",
    Task,
    click.argument("question", nargs=-1),
    click.option("--text", help="The question or note. Without one, standard input is read."),
    click.option("--case", metavar="N", help="Run a built-in case."),
    click.option("--demo", is_flag=True, help="Run every built-in case, and keep the traces in logs/."),
    click.option("--tui", is_flag=True, help="Open the full-screen interface."),
)
@click.option("--domain", "name", metavar="NAME", help="fluid, heat or a plugin's. By default the input decides.")
@click.option("--network", type=PATH, metavar="FILE", help="The network that the question is about.")
@click.option(
    "--allow",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    multiple=True,
    help="A further folder that may be read. Repeatable.",
)
@reading_options
@bundle(
    "conduct",
    Conduct,
    click.option("--auto-approve", is_flag=True, help="Approve every high-risk write."),
    click.option("--reject", is_flag=True, help="Refuse every high-risk write."),
    click.option("--offline", is_flag=True, help="Use the offline planner even if a key is set."),
    click.option(
        "--max-steps", type=click.IntRange(min=1), default=MOST_STEPS, show_default=True, help="The step limit."
    ),
    click.option("--json", "as_json", is_flag=True, help="Print answer, steps, orders and findings as JSON."),
    click.option("-q", "--quiet", is_flag=True, help="Leave out the trace."),
    click.option("--log", type=PATH, metavar="FILE", help="Write the whole trace to a file."),
)
@click.pass_context
def command(
    ctx: click.Context,
    task: Task,
    name: str | None,
    network: Path | None,
    allow: tuple[Path, ...],
    reading: Reading,
    conduct: Conduct,
) -> None:
    """Answer a question about a network, or grade an inspection note, step by step.

    The model comes from OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL, in the environment or in .env. With no key,
    an offline planner does the work.
    """
    ctx.meta[FORMAT] = "json" if conduct.as_json else None
    _check_usage(task, conduct)
    require("agent", "dotenv", *["textual"] * task.tui)
    engine: Engine = ctx.obj
    stated: dict[str, Any] = {option: value for option, value in reading.options.items() if value}
    setting = Setting(engine, Path(), network and note_input(network), allow, stated)
    text = "" if task.case or task.demo or task.tui else _text(task)
    with usage_errors("--domain"):
        if name:
            domain = domain_named(engine, name)
        else:
            wants_cases = task.case or task.demo or (task.tui and not network)
            domain = domain_with_cases(engine) if wants_cases else domain_for(setting, text)
    if task.case:
        with usage_errors("--case"):
            text = case_of(domain, task.case).text
    model = None if conduct.offline else configured_model(setting.folder)
    console, logs = Console(conduct.quiet), []

    def run(text: str, log: Log) -> Outcome:
        logs.append(log)
        approve = approver(conduct.mode, console.ask)
        outcome = Conversation(domain, setting, model, approve, [console, log], conduct.max_steps).ask(text)
        if not conduct.as_json:
            show_answer(outcome.answer)
        return outcome

    if task.tui:
        from fluidgraph_plugins.agent.tui.app import AgentApp

        logs.append(Log())
        AgentApp(domain, setting, model, conduct.mode, logs, conduct.max_steps).run()
        outcomes = []
    else:
        outcomes = _demo(domain, run) if task.demo else [run(text, Log())]
    if conduct.as_json:
        results: list[Any] = [outcome.to_dict() for outcome in outcomes]
        print_json({"cases": results} if task.demo else results[0])
    if conduct.log:
        write_file(conduct.log, log_text(logs))
    ctx.exit(max((_EXITS.get(outcome.status, 0) for outcome in outcomes), default=0))


def _check_usage(task: Task, conduct: Conduct) -> None:
    if sum(map(bool, asdict(task).values())) > 1:
        raise click.UsageError("Give only one of a question, --text, --case, --demo and --tui.")
    if conduct.auto_approve and conduct.reject:
        raise click.UsageError("Give only one of --auto-approve and --reject.")
    if task.tui and (conduct.as_json or not (sys.stdin.isatty() and sys.stdout.isatty())):
        raise click.UsageError("--tui needs a terminal, and does not print JSON.")


def _text(task: Task) -> str:
    text = " ".join(task.question) or task.text
    if text is None and not sys.stdin.isatty():
        text = sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    if not text or text.isspace():
        raise click.UsageError("Give a question, --text, --case, --demo or --tui.")
    return text.encode("utf-8", "replace").decode()  # an argument may hold bytes that are no text


def _demo(domain: Domain, run: Callable[[str, Log], Outcome]) -> list[Outcome]:
    with usage_errors("--domain"):
        case_of(domain, "1")
    outcomes, logs = [], []
    for number, case in enumerate(domain.cases, 1):
        logs.append(log := Log())
        outcomes.append(run(case.text, log))
        write_file(Path("logs", f"case{number}-{case.name}.log"), log_text([log]))
        if outcomes[-1].status == "interrupted":
            break
    write_file(Path("logs", "demo.log"), log_text(logs))
    return outcomes
