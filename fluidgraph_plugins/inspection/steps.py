"""The result checkers over all the steps of a run. Each element is reported once, with when and for how long."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from attrs import evolve

from fluidgraph_core import Diagnostic, Engine, Network, Problem, ResultChecker, Run, Solved
from fluidgraph_core.diagnostics import Span
from fluidgraph_core.plugins import CRASHES, shortened, warning_of
from fluidgraph_plugins.cancelling import raise_if_cancelled
from fluidgraph_plugins.inspection.findings import Finding, by_cause, completed, elements_of

_QUOTED = re.compile(r"""['"]([^'"]+)['"]""")
_FIGURE = re.compile(r"(?<![\w.-])-?\d[\d.,]*(?<![.,])(?:e[-+]?\d+)?")


def over_steps(
    run: Run, solved_at: Callable[[int], Solved], checkers: Iterable[tuple[ResultChecker, Mapping[str, Any]]]
) -> dict[str, list[Problem] | BaseException]:
    """By code: the problems of each checker with its arguments, or what it raised."""
    found: dict[str, list[Problem] | BaseException] = {}
    stepwise: dict[str, tuple[ResultChecker, Mapping[str, Any], dict[object, Problem]]] = {}
    for checker, arguments in checkers:
        if checker.over_run is None:
            stepwise[checker.name] = checker, arguments, {}
            continue
        try:
            defaults = {key.name: key.default for key in checker.parameters}
            found[checker.name] = list(checker.over_run(run, **{**defaults, **arguments}) or ())
        except CRASHES as error:
            found[checker.name] = error
    for time, duration in zip(run.times.tolist(), run.durations.tolist(), strict=True) if stepwise else ():
        raise_if_cancelled()
        solved = solved_at(time)
        for code, (checker, arguments, seen) in () if solved.obstacle else list(stepwise.items()):
            try:
                _note(seen, checker.check(solved, **arguments) or (), run.network, Span(time, duration))
            except CRASHES as error:
                found[code] = error
                del stepwise[code]
    return found | {code: list(seen.values()) for code, (_checker, _arguments, seen) in stepwise.items()}


def warnings_over(engine: Engine, run: Run, solved_at: Callable[[int], Solved]) -> list[Diagnostic]:
    """As a simulation gives them."""
    registry, network, graph = engine.registry, run.network, run.network.graph
    checkers = registry.collect("result_checkers").values()
    shown = [c for c in checkers if registry.shows(c.name, c.by_default) and c.name not in network.options.ignore]
    warnings = []
    for code, problems in over_steps(run, solved_at, [(checker, {}) for checker in shown]).items():
        if isinstance(problems, BaseException):
            warnings.append(registry.crash("result_checkers", code, problems))
            continue
        findings = (Finding(code, "warning", p, elements_of(p, graph.link_index, graph.node_index)) for p in problems)
        warnings += [warning_of(code, completed(finding, network.times.clock_start)) for finding in by_cause(findings)]
    return shortened(warnings)


def _note(seen: dict[object, Problem], problems: Iterable[Problem], network: Network, step: Span) -> None:
    now: dict[object, Problem] = {}
    for problem in problems:
        now.setdefault(*_identified(problem, network))
    for key, problem in now.items():
        first = seen.get(key, problem)
        before = first.during if key in seen and first.during else Span(step.first, 0.0)
        seen[key] = evolve(first, during=Span(before.first, before.duration + step.duration))


def _identified(problem: Problem, network: Network) -> tuple[object, Problem]:
    """What it shares with the same problem at another step.

    A checker that names no element is taken to be about the ids in its quotes, or else told by its words alone.
    """
    graph = network.graph
    if elements := elements_of(problem, graph.link_index, graph.node_index):
        return elements[0], problem
    if quoted := [name for name in _QUOTED.findall(problem.message) if graph.matches(name)]:
        return quoted[0], evolve(problem, elements=quoted)
    words = _FIGURE.sub(lambda figure: figure[0] if graph.matches(figure[0]) else "", problem.message)
    return (problem.path, words), problem
