"""What the page of a study of fire flow opens with."""

from collections.abc import Sequence

from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.units import kilopascals
from fluidgraph_plugins.reliability.fire.findings import FireFindings
from fluidgraph_plugins.reporting import Figure, Lead

_NAMED = 5


def fire_lead(result: FireFindings, caveats: Sequence[str | None]) -> Lead:
    hydrants, residual = result.hydrants, kilopascals(result.residual)
    solved = [hydrant for hydrant in hydrants if hydrant.supported]
    failing = [hydrant.name or hydrant.node_id for hydrant in hydrants if hydrant.passes is False]
    figures, sentence = [Figure(_("Hydrants tried"), len(hydrants))], ""
    if result.is_judged:
        figures = [Figure(_("Hydrants that fail"), len(failing), of=len(hydrants), tone="bad" if failing else None)]
    if flows := {each.name or each.node_id: each.available_flow for each in solved if each.available_flow is not None}:
        figures.append(Figure.of_least(_("Least flow, at {id}"), flows, "flow"))
    if result.flow is not None:
        figures.append(Figure(_("Required flow"), result.flow, "flow"))
    if result.is_judged and result.failures_tried is not None:
        count = sum(hydrant.passes_after_failure is False for hydrant in hydrants)
        figures.append(Figure(_("Fail after one failure"), count, of=len(hydrants), tone="bad" if count else None))
    if failing and len(solved) == len(hydrants):
        words = _("{count:,} of {total:,} hydrants cannot give the required flow at {residual}: {ids}.")
        sentence = words.format(
            count=len(failing), total=len(hydrants), residual=residual, ids=listing(failing, _NAMED)
        )
    elif result.is_sound and all(hydrant.passes for hydrant in hydrants):
        sentence = _("Every hydrant gives the required flow at {residual}.").format(residual=residual)
    return Lead(_("Fire flow"), sentence, figures, caveats)
