"""What the results of all studies share: the state of the network before any further failure."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import frozen

from fluidgraph_core import AnalysisResult, Diagnostic, Presentable, Status
from fluidgraph_core.arrays import Flags
from fluidgraph_core.language import _
from fluidgraph_core.results import SCHEMA_VERSION, plain_rows
from fluidgraph_plugins.outages import Study


@frozen(kw_only=True, repr=False)
class StudyResult(Presentable):
    base: AnalysisResult
    """For renderers. `to_dict` gives only its name, scenario and topology."""
    already_failing: tuple[str, ...]
    already_on_storage: tuple[str, ...]
    warnings: Sequence[Diagnostic]

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema_version": SCHEMA_VERSION,
            "network": self.base.network,
            "scenario_id": self.base.scenario_id,
            "failed": list(self.base.failed),
            "time": self.base.time,
            "warnings": [warning.to_dict() for warning in self.warnings],
            "topology": plain_rows([self.base.topology])[0],
            "already_failing": list(self.already_failing),
            "already_on_storage": list(self.already_on_storage),
        }

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.base.network!r}, scenario {self.base.scenario_id!r}>"


def load_ids(study: Study, chosen: Flags | slice = slice(None)) -> tuple[str, ...]:
    ids = study.network.graph.node_ids
    return tuple(ids[node] for node in study.network.instant.loads[chosen].tolist())


def starting_point(study: Study, warnings: Sequence[Diagnostic] = ()) -> dict[str, Any]:
    """The fields of `StudyResult`."""
    return {
        "engine": study.engine,
        "base": study.base,
        "already_failing": load_ids(study, study.baseline.statuses >= Status.LOW_FLOW),
        "already_on_storage": load_ids(study, study.baseline.stored),
        "warnings": (*warnings, *_caveats(study), *study.base.warnings),
    }


def _caveats(study: Study) -> list[Diagnostic]:
    if study.solved.undecided:
        message = _(
            "The network is unsolved before any failure, so a case that does solve counts every load that fails in it."
        )
        return [Diagnostic("base_unsolved", "warning", message)]
    if not study.situation.running.any():
        message = _("No source runs, so every load is cut off already and no failure can add to that.")
        return [Diagnostic("base_without_source", "warning", message)]
    if np.isnan(study.network.instant.min_pressure).any():
        message = _("Loads without a minimum pressure count as harmed only when cut off or below zero pressure.")
        return [Diagnostic("unrated_loads", "warning", message, suggestion=_("State one with --min-pressure."))]
    return []
