"""Where questions are answered. The last few results are kept, so that showing or saving one solves nothing."""

from collections import OrderedDict
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from attrs import evolve, frozen

from fluidgraph_core import Diagnostic, InputError, Renderer, RenderOptions, Writer
from fluidgraph_core.diagnostics import internal_error
from fluidgraph_core.language import _, current_language
from fluidgraph_plugins.app.forms import contents_of, forms_of, without_flags
from fluidgraph_plugins.app.model import Model
from fluidgraph_plugins.app.questions import Question
from fluidgraph_plugins.app.scenario import scenario_text
from fluidgraph_plugins.app.tables import AddedTables
from fluidgraph_plugins.clock import DAY, duration_text, elapsed_text
from fluidgraph_plugins.execution import Cancelled, Job
from fluidgraph_plugins.renderers.html.contents import Contents
from fluidgraph_plugins.reporting import Report, report_of
from fluidgraph_plugins.writers import save

RESULTS_KEPT = 3
SCENARIO = "scenario"
"""The format of the case itself."""
_MOST_ERRORS = 20
_TOLD = ("code", "message", "suggestion", "field", "file", "line")


class Desk:
    def __init__(self, model: Model) -> None:
        self.model, self.engine, self.tables = model, model.engine, AddedTables()
        self._results: OrderedDict[object, Any] = OrderedDict()
        self._lock = Lock()

    def opening(self) -> dict[str, Any]:
        """What holds for as long as the server runs."""
        return {
            "file": self.model.path.name,
            "forms": forms_of(self.engine),
            "formats": [{"name": each.name, "suffix": each.suffixes[0]} for each in self._formats()],
            "languages": sorted({"en", *(each.language for each in self.engine.registry.collect("catalogs").values())}),
        }

    def warm_up(self, job: Job) -> None:
        """Record normal running, and load the solver, while the user is still looking at the map."""
        with suppress(Exception, Cancelled):  # the question that meets the same fault will report it
            if links := self.model.network({}).links:
                sent = {"study": "isolate", "values": {"link": [links[0].id]}, "first_look": True}
                self._result(Question.of(sent, self.engine), job)

    def answer(self, question: Question, job: Job, known: Collection[str], of_run: bool) -> dict[str, Any]:
        """`known` names the drawings that the page has. With `of_run`, the run behind the result is shown."""
        version, network = self.model.version(), question.network(self.model, self.tables)
        result = self._result(question, job)
        shown = _RunBehind(result) if of_run and hasattr(result, "run") else result
        return {
            "version": version,
            "network": contents_of(network),
            "page": Contents(shown, RenderOptions()).to_dict(known_graphs=known),
            "command": question.command(self.model),
            "times": _times_of(result),
            "plans": _plans_of(result),
        }

    def export(self, question: Question, job: Job, format: str, crs: str | None) -> bytes:
        result = self._result(question, job)
        if format == SCENARIO:
            return scenario_text(question, result, self.model).encode("utf-8", "backslashreplace")
        if not (chosen := next((each for each in self._formats() if each.name == format), None)):
            raise InputError.of("unknown_format", _("No plugin provides '{name}'.").format(name=format))
        with TemporaryDirectory() as folder:
            save(result, path := Path(folder, f"result{chosen.suffixes[0]}"), format, engine=self.engine, crs=crs)
            return path.read_bytes()

    def errors_of(self, error: Exception) -> list[dict[str, Any]]:
        found: Sequence[Diagnostic] = (
            error.errors if isinstance(error, InputError) else [internal_error(error, "serve")]
        )

        def told(value: object) -> str:
            return without_flags(self.tables.as_named(str(value or "")), self.engine)

        return [{key: told(getattr(each, key)) for key in _TOLD} for each in found[:_MOST_ERRORS]]

    def _result(self, question: Question, job: Job) -> Any:
        network = question.network(self.model, self.tables)
        key = (question, network, current_language())
        with self._lock:
            result = self._results.get(key)
        if result is None:
            result = question.answer(network, self.model, self.tables, job)
        with self._lock:
            self._results[key] = result
            self._results.move_to_end(key)
            if len(self._results) > RESULTS_KEPT:
                self._results.popitem(last=False)
        return result

    def _formats(self) -> list[Renderer | Writer]:
        registry = self.engine.registry
        every = [*registry.collect("renderers").values(), *registry.collect("writers").values()]
        return [each for each in every if each.suffixes and getattr(each, "takes", "result") == "result"]


@frozen
class _RunBehind:
    """It keeps the result's title and warnings, since the run knows only of the links that are closed for it."""

    result: Any

    def to_report(self, options: RenderOptions) -> Report:
        whole, run = report_of(self.result, options), report_of(self.result.run, options)
        lead = evolve(run.lead, subject=whole.lead.subject) if run.lead and whole.lead else run.lead
        # One run that passes says nothing of the other starts.
        return evolve(run, lead=lead, tone=whole.tone if run.tone == "good" else run.tone, warnings=whole.warnings)


def _plans_of(result: Any) -> list[dict[str, Any]]:
    plans = result.plans if getattr(result, "study", None) == "respond" else ()
    return [{"actions": [a.text for a in plan.actions], "told": [a.words for a in plan.actions]} for plan in plans]


def _times_of(result: Any) -> dict[str, list[str]]:
    """Those of the one outage that a result is about, as they are typed, so that the next question is of the same."""
    if (run := getattr(result, "run", None)) is None:
        return {}
    day, time = divmod(run.start, DAY)
    lasts = f"{run.duration} s" if run.duration % 60 else duration_text(run.duration)
    return {"start": [f"day {day + 1} {elapsed_text(time)}"], "duration": [lasts]}
