"""A network opened through the sandbox, which knows when its files have changed."""

from hashlib import sha256
from pathlib import Path
from typing import Any

from fluidgraph_core import Engine, InputError
from fluidgraph_core.language import _
from fluidgraph_plugins.tools.runtime.arguments import invalid
from fluidgraph_plugins.tools.runtime.inputs import NetworkInput
from fluidgraph_plugins.tools.runtime.sandbox import Sandbox


class Opened:
    def __init__(self, engine: Engine, sandbox: Sandbox, source: NetworkInput, text_folder: Path) -> None:
        """An import in `toml` text is first sought in `text_folder`."""
        if source.path is not None and source.toml is not None:
            raise InputError([invalid("path", _("Both toml and path were given."), _("Give only one of them."))])
        self.source, self.text_folder, self._sandbox = source, text_folder, sandbox
        self._digests: dict[Path, bytes | None] = {}
        options: Any = {"min_pressure": source.min_pressure, "at": source.at, "encoding": source.encoding}
        if source.path is None:
            self.network = engine.load_text(source.toml or "", guard=self._guard_for_text, **options)
        else:
            path = sandbox.locate(source.path)
            self._sandbox = sandbox.for_imports_of(path)
            self.network = engine.load(path, guard=self._guard, **options)

    def serves(self, source: NetworkInput, text_folder: Path) -> bool:
        """Whether opening this source now would give the same network."""
        is_same = source == self.source and (source.toml is None or text_folder == self.text_folder)
        return is_same and all(self._digest(path) == digest for path, digest in self._digests.items())

    def _guard_for_text(self, path: Path) -> Path:
        return self._guard(self._sandbox.locate(path, self.text_folder))

    def _guard(self, path: Path) -> Path:
        self._digests[path] = self._digest(path)
        return self._sandbox.admit(path)

    def _digest(self, path: Path) -> bytes | None:
        try:
            real = self._sandbox.admit(path)
            return sha256(real.read_bytes()).digest() if real.is_file() else None
        except (InputError, OSError):
            return None
