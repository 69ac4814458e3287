"""From the fires that were tried to a row for each hydrant."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
from attrs import evolve

from fluidgraph_core import Solved
from fluidgraph_core.arrays import Ints, nullable
from fluidgraph_plugins.outages import Cases, Evaluator
from fluidgraph_plugins.outages.doubts import doubts_of, in_doubt, merged
from fluidgraph_plugins.outages.fires import Fires
from fluidgraph_plugins.reliability.fire.findings import Hydrant, Limit
from fluidgraph_plugins.reliability.fire.hydrants import Site
from fluidgraph_plugins.reliability.fire.trials import Trials


def tried_sites(solved: Solved, trials: Trials, sites: Sequence[Site], evaluator: Evaluator | None) -> list[Hydrant]:
    """Unsolved ones first, then the weakest. Those with a required flow of their own are tried at that."""
    index, by_flow = solved.network.graph.node_index, defaultdict[float | None, list[Site]](list)
    for site in sites:
        by_flow[site.required_flow or trials.required].append(site)
    hydrants = []
    for flow, some in by_flow.items():
        nodes = np.array([*dict.fromkeys(index[site] for site in some)], np.int64)
        tried = {
            each.node_id: each for each in _tried_hydrants(solved, evolve(trials, required=flow), nodes, evaluator)
        }
        hydrants += [at_site(tried[site], site, flow) for site in some]
    return sorted(hydrants, key=lambda each: (each.supported, each.available_flow or 0.0, index[each.node_id]))


def tried_failures(evaluator: Evaluator) -> Ints:
    """Links, sources and groups."""
    return np.setdiff1d(evaluator.failures, [*evaluator.network.graph.stuck_open]).astype(np.int64)


def at_site(hydrant: Hydrant, site: Site, flow: float | None) -> Hydrant:
    if not (site.row or flow):
        return hydrant
    return evolve(hydrant, name=site.name, required_flow=site.required_flow or flow, attributes=site.attributes or None)


def _tried_hydrants(solved: Solved, trials: Trials, nodes: Ints, evaluator: Evaluator | None) -> list[Hydrant]:
    """Weakest first. With an evaluator, each is also tried after each of its `tried_failures`."""
    # A batch lasts as long as its slowest fire, and hydrants at like heads are near each other and behave alike.
    heads = solved.state.pressure + solved.network.instant.elevation * solved.network.instant.weight
    asked, fires = trials.at_hydrants(nodes[np.argsort(heads[nodes])])
    order = np.lexsort((fires["node"], fires["flow"], fires["solved"]))
    hydrants = list(_rows(solved, asked[order], fires[order], trials.required))
    if evaluator and len(failures := tried_failures(evaluator)):
        references = solved.network.graph.references
        names = [references[failure] for failure in failures.tolist()]
        refused = ~evaluator.evaluate(Cases.failing(failures[:, None])).figures["supported"]
        giving = [row for row, hydrant in enumerate(hydrants) if hydrant.available_flow]
        for row, after in zip(giving, trials.after_failures(fires[order][giving], failures, refused), strict=True):
            hydrant = _with_worst(hydrants[row], after, names, trials.required)
            doubtful = after[after["solved"] & in_doubt(after)]
            if len(doubtful) and hydrant.passes_after_failure:
                doubtful = trials.at_required_flow(doubtful)
            hydrants[row] = evolve(hydrant, doubts_after_failure=merged(doubts_of(doubtful, references)))
    return hydrants


def unsolved_hydrant(node_id: str, static_pressure: float | None = None) -> Hydrant:
    return Hydrant(node_id, False, static_pressure, None, None, None)


def _rows(solved: Solved, asked: Fires, fires: Fires, required: float | None) -> Iterator[Hydrant]:
    node_ids, link_ids = solved.network.graph.node_ids, solved.network.graph.link_ids

    def limited_by(element: int, pressure: float) -> tuple[str | None, Limit | None]:
        if element >= len(link_ids):
            return node_ids[element - len(link_ids)], "supply" if math.isnan(pressure) else "pressure"
        return (link_ids[element], "velocity") if element >= 0 else (None, None)

    statics = nullable(solved.state.pressure[fires["node"]])
    residuals = nullable(np.where(asked["solved"], asked["pressure"], np.nan))
    found = fires[["node", "solved", "flow", "limit", "pressure"]].tolist()
    at_most, at_required = (doubts_of(each, solved.network.graph.references) for each in (fires, asked))
    for row, (node, is_solved, flow, limit, pressure) in enumerate(found):
        static, residual = statics[row], residuals[row]
        if is_solved:
            passes = None if required is None else flow >= required
            yield Hydrant(
                node_ids[node],
                True,
                static,
                flow,
                *limited_by(limit, pressure),
                residual,
                passes,
                doubts=(at_required if passes else at_most)[row],
                available_flow_doubts=at_most[row],
            )
        else:
            yield unsolved_hydrant(node_ids[node], static)


def _with_worst(hydrant: Hydrant, after: Fires, names: list[str], required: float | None) -> Hydrant:
    hydrant = evolve(hydrant, unsolved_failures=tuple(compress(names, ~after["solved"])))
    if not after["solved"].any():
        return hydrant
    worst = int(np.where(after["solved"], after["flow"], np.inf).argmin())
    flow = float(after["flow"][worst])
    passes = None if required is None else flow >= required and bool(hydrant.passes)
    if passes and hydrant.unsolved_failures:
        passes = None
    return evolve(hydrant, worst_failure=names[worst], flow_after_failure=flow, passes_after_failure=passes)
