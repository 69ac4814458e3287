"""The network that is served, kept warm until one of its files changes."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from fluidgraph_core import Engine, Network
from fluidgraph_core.language import current_language
from fluidgraph_core.options import LoadOptions

_READINGS_KEPT = 3


class Model:
    def __init__(self, engine: Engine, path: Path, options: LoadOptions) -> None:
        """`options` are those of the command line. A question's own go on top."""
        self.engine, self.path = engine, path
        self.options: dict[str, Any] = {name: value for name, value in options.items() if value not in (None, ())}
        self._stamps: dict[Path, object] = {}
        self._version = 0
        self._watching, self._loading = Lock(), Lock()
        self._loaded = lru_cache(_READINGS_KEPT)(self._load)

    def version(self) -> int:
        """It rises whenever a file that was read has changed, appeared or gone."""
        with self._watching:
            if (stamps := {path: _stamp(path) for path in self._stamps}) != self._stamps:
                self._stamps, self._version = stamps, self._version + 1
                self._loaded.cache_clear()
            return self._version

    def network(self, options: Mapping[str, Any]) -> Network:
        """Raises `InputError` while the files are not valid."""
        merged = self.options | {
            name: (*self.options.get(name, ()), *value) if isinstance(value, tuple) else value
            for name, value in options.items()
        }
        with self._loading:  # so that two questions share one network, and all that it keeps
            return self._loaded(self.version(), current_language(), tuple(sorted(merged.items())))

    def _load(self, version: int, language: str, options: Any) -> Network:
        return self.engine.load(self.path, **dict(options), guard=self._watch)

    def _watch(self, path: Path) -> Path:
        with self._watching:
            self._stamps.setdefault(path, _stamp(path))
        return path


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
