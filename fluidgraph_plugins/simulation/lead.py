"""What the page of a run opens with."""

from collections.abc import Sequence

from fluidgraph_core import Doubt
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.clock import duration_text
from fluidgraph_plugins.reporting import Figure, Lead
from fluidgraph_plugins.reporting.doubts import in_doubt
from fluidgraph_plugins.simulation.basis import NAMED, Basis
from fluidgraph_plugins.simulation.rows import LoadHistory, in_order_of_harm


def run_lead(
    failed: Sequence[str],
    loads: Sequence[LoadHistory],
    undelivered: float | None,
    basis: Basis,
    solved: bool,
    new_doubts: Sequence[Doubt],
) -> Lead:
    subject = _("Outage of {ids}").format(ids=listing(failed, 3)) if failed else _("Simulation")
    harmed = in_order_of_harm(loads)
    ids = [id for _first, id in harmed] or [load.load_id for load in loads if load.first_out is not None]
    label = _("Loads harmed") if harmed else _("Loads out at some time")
    figures = [Figure(label, len(ids) if ids or solved else None, of=len(loads), tone="bad" if ids else None)]
    if harmed:
        first = harmed[0][0]
        figures.append(
            Figure(
                _("First harm"),
                _("after {delay}").format(delay=duration_text(first)) if first else _("at once"),
                tone="bad",
            )
        )
    counted = basis.counted(ids)
    if ids and counted["customers"] is not None:
        figures.append(Figure(_("Customers affected"), counted["customers"]))
    figures.append(Figure(_("Undelivered"), undelivered, "volume"))
    sentence = _("The outage harms {loads}.") if failed else _("These loads are harmed: {loads}.")
    sentence = sentence.format(loads=listing(ids, NAMED)) if harmed and solved else ""
    critical = _("Critical loads among them: {loads}.").format(loads=listing(counted["critical_loads"]))
    caveats = [
        critical if counted["critical_loads"] else None,
        sentences(in_doubt(new_doubts)),
        sentences(basis.faults()),
        basis.unrated_sentence(),
    ]
    return Lead(subject, sentence, figures, caveats)
