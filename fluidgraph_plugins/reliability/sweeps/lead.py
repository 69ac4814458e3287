"""What the page of a sweep opens with."""

from collections.abc import Callable, Iterator, Sequence

from fluidgraph_core.language import _
from fluidgraph_plugins.clock import duration_text
from fluidgraph_plugins.reliability.sweeps.tables import (
    Case,
    doubtful,
    lasting_sentence,
    not_known_harmless,
    not_solved,
    worst_of,
)
from fluidgraph_plugins.reporting import Figure


def harm_figures(label: str, counting: Sequence[Case], total: int) -> list[Figure]:
    """`counting` are the cases that stand in the way of a pass."""
    harmful = sum(case.fails for case in counting)
    figures = [Figure(label, harmful, of=total, tone="bad" if harmful else None)]
    if not (worst := worst_of(counting)):
        return figures
    if worst.customers is None:
        figures.append(Figure(_("Loads harmed by the worst"), worst.loads_harmed))
    else:
        figures.append(Figure(_("Customers harmed by the worst"), worst.customers))
    if worst.undelivered_volume is None:
        figures.append(Figure(_("Demand affected by the worst"), worst.affected_flow, "flow"))
    else:
        figures.append(Figure(_("Undelivered in the worst"), worst.undelivered_volume, "volume"))
    if reaching := sum(bool(case.critical_loads) for case in counting):
        figures.append(Figure(_("Cases that harm a critical load"), reaching, tone="bad"))
    return figures


def worst_sentence(counting: Sequence[Case], name: Callable[[Case], str]) -> str:
    """Empty if no case is known to harm a load."""
    if not (worst := worst_of(counting)):
        return ""
    if worst.earliest_harm:
        sentence = _("The worst is {case}, which can do harm after {delay}.")
        return sentence.format(case=name(worst), delay=duration_text(worst.earliest_harm))
    return _("The worst is {case}, which does harm at once.").format(case=name(worst))


def case_caveats(cases: Sequence[Case], name: Callable[[Case], str]) -> Iterator[str | None]:
    if unsolved := [name(case) for case in cases if not case.supported]:
        yield not_solved(unsolved)
    if in_doubt := [name(case) for case in doubtful(cases)]:
        yield not_known_harmless(in_doubt)
    yield lasting_sentence(cases, name)
