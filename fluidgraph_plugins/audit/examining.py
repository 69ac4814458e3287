"""Putting one model to the rules: those on its file, on the model as a whole, and on its normal running."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from attrs import evolve

from fluidgraph_core import (
    Diagnostic,
    Document,
    Engine,
    InputError,
    Network,
    Problem,
    Run,
    Situation,
    Solved,
    Validator,
)
from fluidgraph_core.checks import Check
from fluidgraph_core.document import LINK_TABLES
from fluidgraph_core.interpreter import build_network
from fluidgraph_core.model import situation_of
from fluidgraph_core.plugins import CRASHES, prepare_document, without_repeats
from fluidgraph_plugins.audit.settings import Settings
from fluidgraph_plugins.clock import period_of
from fluidgraph_plugins.inspection.findings import Element, Finding, elements_of
from fluidgraph_plugins.inspection.runs import run_of, steady_run
from fluidgraph_plugins.inspection.steps import over_steps
from fluidgraph_plugins.outages import run_evaluator, varies_with_time

UNSOLVED = "no_steady_state"


class Examination:
    """Each step adds to `findings`, which no waiver or baseline has thinned yet."""

    def __init__(self, engine: Engine, settings: Settings, document: Document) -> None:
        self.engine, self.registry, self.settings, self.document = engine, engine.registry, settings, document
        self.failures = prepare_document(self.registry, document)
        """Those of plugins."""
        self.findings: list[Finding] = []
        self.rules: dict[Finding, Check] = {}
        self.network: Network | None = None
        self.run: Run | None = None

    @property
    def is_valid(self) -> bool:
        return not any(rule.is_binding for rule in self.rules.values())

    def wants(self, rule: Check) -> bool:
        is_ignored = rule.name in self.document.options.get("ignore", ()) and not rule.is_binding
        return self.settings.wants(rule, self.registry) and not is_ignored

    def check_file(self) -> None:
        for diagnostic in self.document.parsed.diagnostics:
            self.note(diagnostic)
        self._apply("validators", lambda check, values: without_repeats(check(self.document, **values), self.document))

    def check_model(self, network: Network | None = None) -> None:
        """A file with errors may still make a network. Its rules then say what they can."""
        self.failures += [
            each for each in self.registry.failures("model_checkers", "run_checkers") if each not in self.failures
        ]
        if is_valid := self.is_valid:
            network = network or build_network(self.document, ())
        else:
            with suppress(Exception):
                network = build_network(self.document, ())
        if network is None:
            return
        self._written = network if network.engine is self.engine else evolve(network, engine=self.engine)
        self.network = network = situation_of(self._written).network  # less what is only proposed
        failures = len(self.failures)
        self._apply("model_checkers", lambda check, values: map(self._as_written, check(network, **values) or ()))
        if not is_valid:
            del self.failures[failures:]
            return

        def warnings(check: Callable[..., Any], values: Mapping[str, Any]) -> Iterator[Problem]:
            return (found for found in check(Situation(network), **values) or () if isinstance(found, Problem))

        self._apply("topology_checkers", warnings, self.registry.third_party("topology_checkers"))

    def check_running(self) -> None:
        if self.network is None or not self.is_valid:
            return
        wanted = [*self._wanted("run_checkers"), *(checkers := self._wanted("result_checkers"))]
        if not wanted or (solved_at := self._run_normally(self.network, wanted)) is None or (run := self.run) is None:
            return
        self._apply("run_checkers", lambda check, values: check(run, **values))
        by_code = {rule.name: rule for rule in checkers}
        for code, problems in over_steps(run, solved_at, [(rule, self._values(rule)) for rule in checkers]).items():
            if isinstance(problems, BaseException):
                self.failures.append(self.registry.crash("result_checkers", code, problems))
            else:
                self._add(by_code[code], problems)

    def note(self, diagnostic: Diagnostic) -> None:
        """Take in what a reader, a solver or the audit itself has worded."""
        rule = self.registry.collect("validators").get(diagnostic.code)
        if diagnostic.severity == "error" or rule is None:
            rule = Validator(diagnostic.code, diagnostic.severity, lambda document: ())
        if self.wants(rule):
            problem = Problem(diagnostic.message, (), diagnostic.suggestion, diagnostic.context, diagnostic.field)
            self._add(rule, [problem])
            self.findings[-1].worded = diagnostic

    def _run_normally(self, network: Network, wanted: list[Any]) -> Callable[[int], Solved] | None:
        """Sets `run`, if any step is solved."""
        solved_at: Callable[[int], Solved] | None = None
        try:
            if varies_with_time(network):
                trace = run_evaluator(self.engine, Situation(network), 0, period_of(network)).normal
                obstacle, solved_at = trace.obstacle, trace.solved_at
                self.run = run_of(network, trace) if len(trace.times) else None
            else:
                solved = self.engine.solve(Situation(network))
                obstacle, solved_at = solved.obstacle, lambda _seconds: solved
                self.run = None if obstacle else steady_run(solved)
            stop = obstacle and (obstacle.reason, obstacle.suggestion, obstacle.elements)
        except InputError as error:
            self.failures += [each for each in error.errors if each.code == "internal_error"]
            stop = error.errors[0].message, error.errors[0].suggestion, ()
        if stop:
            # A limit that a build depends on has not been shown to hold.
            is_gate = any(self.settings.severity(rule) == "error" for rule in wanted)
            rule = (
                Validator(UNSOLVED, "error", lambda document: ())
                if is_gate
                else self.registry.get("validators", UNSOLVED)
            )
            if self.wants(rule):
                self._add(rule, [Problem(stop[0], (), stop[1], elements=[network.elements[k] for k in stop[2]])])
        return solved_at

    def _as_written(self, problem: Problem) -> Problem:
        """The controls on links that are not built are not in the network that the rules see."""
        written, seen = self._written.controls, self.network.controls if self.network else ()
        if len(written) == len(seen) or problem.path[:1] != ("controls",):
            return problem
        return evolve(problem, path=("controls", written.index(seen[int(problem.path[1])]), *problem.path[2:]))

    def _wanted(self, kind: str) -> list[Any]:
        return [rule for rule in self.registry.collect(kind).values() if self.wants(rule)]

    def _values(self, rule: Check) -> dict[str, Any]:
        stated = self.settings.of(rule.name).arguments
        return {key.name: stated[key.name] for key in rule.parameters if key.name in stated}

    def _apply(
        self,
        kind: str,
        ask: Callable[[Callable[..., Any], Mapping[str, Any]], Iterable[Problem] | None],
        codes: list[str] | None = None,
    ) -> None:
        for rule in self._wanted(kind):
            try:
                if codes is None or rule.name in codes:
                    self._add(rule, ask(rule.check, self._values(rule)) or ())
            except CRASHES as error:
                self.failures.append(self.registry.crash(kind, rule.name, error))

    def _add(self, rule: Check, problems: Iterable[Problem]) -> None:
        severity = rule.severity if rule.is_binding else self.settings.severity(rule)
        for problem in problems:
            references = self.document.references
            elements = elements_of(problem, references.links, references.nodes) or self._elements_at(problem)
            if (
                self.network
                and elements
                and elements[0].kind
                and self.network.elements[elements[0].number_in(self.network)].proposed
            ):
                continue
            self.findings.append(finding := Finding(rule.name, severity, problem, elements))
            self.rules[finding] = rule

    def _elements_at(self, problem: Problem) -> list[Element]:
        """That of the row to which a problem points, then any nodes that its context lists."""
        table, index = (*problem.path, None, None)[:2]
        rows = self.document.rows[table] if table in ("nodes", "controls", *LINK_TABLES) else []
        place = bisect_left(rows, index, key=lambda row: int(row.path[1])) if isinstance(index, int) else len(rows)
        if place == len(rows) or not (id := rows[place].values.get("link" if table == "controls" else "id")):
            return []
        others = problem.context.get("nodes") if table == "nodes" else None
        nodes = [Element("node", name) for name in others if name != id] if isinstance(others, list) else []
        return [Element("node" if table == "nodes" else "link", id), *nodes]
