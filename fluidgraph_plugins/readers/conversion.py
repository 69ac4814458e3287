"""A checked network file, ready to be written in another format."""

from collections.abc import Iterable
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import Unpack

from attrs import Factory, frozen

from fluidgraph_core import Diagnostic, Document, Engine, InputError, Network, Scenario, Situation, default_engine
from fluidgraph_core.language import _
from fluidgraph_core.model import BASE, situation_of
from fluidgraph_core.options import LoadOptions
from fluidgraph_core.plugins import BUILTIN, whole_document_of


@frozen(slots=False)
class Conversion:
    """What a writer of networks is given."""

    engine: Engine
    options: LoadOptions
    inputs: list[Path]
    """The files that were read."""
    document: Document | None
    """None for a network that was given as such, and not as a file."""
    network: Network
    situation: Situation
    """The network with the chosen scenario applied."""
    caveats: list[Diagnostic] = Factory(list)
    """A writer's warnings about the file that it wrote last."""

    @classmethod
    def of(cls, subject: Network | Situation, engine: Engine) -> "Conversion":
        situation = (
            subject if isinstance(subject, Situation) else situation_of(subject.origin or subject, None, (), engine)
        )
        network = situation.network if isinstance(subject, Situation) else subject.origin or subject
        return cls(engine, {}, [], None, network, situation)

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return (*self.network.warnings, *self.caveats)

    @cached_property
    def text(self) -> str:
        """One TOML file that gives the same results. An `import` and the `data` are written out in full."""
        from fluidgraph_plugins.readers.toml.writing import toml_of

        if self.situation.scenario_id != BASE or self.situation.failed:
            message, advice = _("A TOML file holds all its scenarios."), _("Leave out the scenario, or write .inp.")
            raise InputError.of("inexpressible", message, advice)
        return toml_of(self.document or whole_document_of(self.engine.registry, self.network), self.network.name)

    @cached_property
    def original(self) -> tuple[bytes, Network] | None:
        """The .inp file that was read or imported: its bytes, and the network that it states alone."""
        if not (path := next((path for path in self.inputs if path.suffix.lower() == ".inp"), None)):
            return None
        if path == self.inputs[0] and self.options.get("data") is None:
            return path.read_bytes(), self.network
        version = self.network.options.epanet_version
        return path.read_bytes(), plain_engine().load(
            path, encoding=self.options.get("encoding"), epanet_version=version
        )


@cache
def plain_engine() -> Engine:
    """For an .inp file on its own, which cannot hold the keys that a plugin's rules may ask for."""
    return Engine(block=default_engine().registry.packages.keys() - {BUILTIN})


def convert(
    path: str | PathLike[str],
    scenario: str | Scenario | None = None,
    *,
    fail: Iterable[str] = (),
    engine: Engine | None = None,
    **options: Unpack[LoadOptions],
) -> Conversion:
    """Check a file, or raise an `InputError`. `fluidgraph_plugins.writers.save` writes the conversion."""
    engine, inputs, guard = engine or default_engine(), list[Path](), options.get("guard") or Path

    def noting(path: Path) -> Path:
        inputs.append(guard(path))
        return inputs[-1]

    document = engine.read(path, **options | LoadOptions(guard=noting))
    network = engine.build(document)
    return Conversion(engine, options, inputs, document, network, situation_of(network, scenario, fail, engine))
