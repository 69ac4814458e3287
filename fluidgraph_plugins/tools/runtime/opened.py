"""A network opened through the sandbox, which knows when its files have changed."""

from hashlib import sha256
from pathlib import Path

from attrs import evolve

from fluidgraph_core import Engine, InputError
from fluidgraph_core.language import _
from fluidgraph_plugins.readers.data import TABLE_SUFFIXES
from fluidgraph_plugins.tools.runtime.arguments import invalid
from fluidgraph_plugins.tools.runtime.inputs import LOADING, NetworkInput
from fluidgraph_plugins.tools.runtime.sandbox import Sandbox


class Opened:
    def __init__(self, engine: Engine, sandbox: Sandbox, source: NetworkInput, text_folder: Path) -> None:
        """An import in `toml` text is first sought in `text_folder`."""
        if source.path is not None and source.toml is not None:
            raise InputError([invalid("path", _("Both toml and path were given."), _("Give only one of them."))])
        self.source, self.text_folder, self._sandbox = source, text_folder, sandbox
        self._digests: dict[Path, bytes | None] = {}
        options, tables = source.loading, evolve(sandbox, suffixes=TABLE_SUFFIXES)
        for name, given in options.items():
            if LOADING[name].takes == "table":
                options[name] = [*map(tables.locate, given)] if LOADING[name].many else tables.locate(given)
        if source.path is None:
            self.network = engine.load_text(source.toml or "", guard=self._guard_for_text, **options)
        else:
            path = sandbox.locate(source.path)
            sandbox.admit(path)  # a table's suffix does not pass for a network's
            self._sandbox = sandbox.for_imports_of(path)
            self.network = engine.load(path, guard=self._guard, **options)

    def serves(self, source: NetworkInput, text_folder: Path) -> bool:
        """Whether opening this source now would give the same network."""
        is_same = source == self.source and (source.toml is None or text_folder == self.text_folder)
        return is_same and all(self._digest(path) == digest for path, digest in self._digests.items())

    def _sandbox_for(self, path: Path) -> Sandbox:
        is_table = path.suffix.lower() in TABLE_SUFFIXES
        return evolve(self._sandbox, suffixes=TABLE_SUFFIXES) if is_table else self._sandbox

    def _guard_for_text(self, path: Path) -> Path:
        return self._guard(self._sandbox_for(path).locate(path, self.text_folder))

    def _guard(self, path: Path) -> Path:
        self._digests[path] = self._digest(path)
        return self._sandbox_for(path).admit(path)

    def _digest(self, path: Path) -> bytes | None:
        try:
            real = self._sandbox_for(path).admit(path)
            return sha256(real.read_bytes()).digest() if real.is_file() else None
        except (InputError, OSError):
            return None
