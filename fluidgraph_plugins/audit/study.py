"""The audit as a study, for Python, the tools and the app."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import frozen

from fluidgraph_core import Network
from fluidgraph_core.language import N_
from fluidgraph_core.options import PYTHON_ONLY
from fluidgraph_core.plugins import document_of
from fluidgraph_plugins.audit.baseline import Baseline
from fluidgraph_plugins.audit.result import AuditResult
from fluidgraph_plugins.audit.review import review
from fluidgraph_plugins.audit.settings_file import nearest_settings
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.studies import Options, option, study


@frozen(slots=False)
class AuditOptions(Options):
    config: str | Path | Mapping[str, Any] | None = option(
        "A file of settings, or their tables. By default the nearest above the network's file.",
        None,
        hidden=PYTHON_ONLY,
    )
    baseline: str | Path | None = option("A file of known findings, which are left out.", None, hidden=PYTHON_ONLY)


@study(
    AuditOptions,
    AuditResult,
    title=N_("Audit the model"),
    positional=(),
    parallel=False,
    no_instant=N_("An audit examines the whole of normal running, so it takes no instant."),
)
def audit(network: Network, options: AuditOptions, job: Job) -> AuditResult:
    """Find likely mistakes in a model: in its values, drawing, zones and controls, and in its normal running.

    The likeliest causes come first. Use it when a study says that the model has a fault.
    """
    network = network.origin or network
    is_as_read = network.provenance and not network.change
    document = network.provenance.read_again() if is_as_read else document_of(job.engine.registry, network)
    config = options.config
    if config is None:
        config = nearest_settings(network.provenance and network.provenance.file)
    known = Baseline.read(Path(options.baseline)).known_in(document.file, True) if options.baseline else frozenset()
    job.expect(1)
    found = review(job.engine, document, Path(config) if isinstance(config, str) else config, known, network=network)
    job.advance()
    return AuditResult([found], engine=job.engine)
