"""The report of a sweep."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.reliability.sweeps.cases import SweepCase
from fluidgraph_plugins.reliability.sweeps.map import case_map
from fluidgraph_plugins.reliability.sweeps.tables import before_any_failure, case_table, harms, together, tone_of
from fluidgraph_plugins.reporting import Column, Report, Section, Table
from fluidgraph_plugins.reporting.analysis import case_name, display_of

if TYPE_CHECKING:
    from fluidgraph_plugins.reliability.sweeps.study import SweepResult


def sweep_report(result: "SweepResult", options: RenderOptions) -> Report:
    display, harmful = display_of(result.base, options), [case for case in result.cases if case.harmful]
    losing = [case for case in harmful if case.affected_flow != 0]
    stored = sorted((case for case in harmful if case.on_storage), key=lambda case: -(case.storage_flow or 0.0))
    sections = [Section(_("Failures that put loads out of service"), table=_table(losing))] if losing else []
    if stored:
        note = _("The time left is the tanks' volume over their present outflow. It shortens if demand rises.")
        sections.append(Section(_("Failures that leave loads on storage"), [note], _table(stored)))
    words = [*before_any_failure(result), *_headline(result, harmful)]
    return Report(
        _("{network}: failure sweep of scenario {scenario}").format(
            network=result.base.network, scenario=case_name(result.base)
        ),
        display.restate(sentences([*words, *harms(harmful, lambda case: together(case.failed), display)])),
        "warning" if result.already_failing and not harmful else tone_of(harmful),
        display,
        sections,
        {"cases": _table(result.cases, whole=True)},
        result.warnings,
        map=lambda: case_map(result.base, result.cases, result.elements),
    )


def _table(cases: Sequence[SweepCase], whole: bool = False) -> Table:
    return case_table(cases, [Column("failed", _("Failed"))], lambda case: (together(case.failed),), whole)


def _headline(result: "SweepResult", harmful: Sequence[SweepCase]) -> Iterator[str]:
    sizes = [len(case.failed) for case in harmful if case.supported]
    if result.order == 1:
        yield _("Single failures that do harm: {count:,} of {total:,}.").format(count=len(sizes), total=result.examined)
        return
    yield _("Cases of up to {order} failures examined: {total:,}.").format(order=result.order, total=result.examined)
    yield _("Single failures that do harm: {count:,}.").format(count=sizes.count(1))
    yield _("Combinations that hurt a load which no part of them hurts: {count:,}.").format(
        count=len(sizes) - sizes.count(1)
    )
