"""An engine's plugins and the descriptors that they supply."""

from collections.abc import Iterable
from importlib.metadata import entry_points
from typing import Any

import pluggy

from fluidgraph_core import hookspecs
from fluidgraph_core.diagnostics import Diagnostic, InputError, internal_error
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing

BUILTIN = "builtin"


class Registry:
    def __init__(self, plugins: Iterable[object] = (), block: Iterable[str] = ()) -> None:
        self.blocked = frozenset(block)
        self.failures: list[Diagnostic] = []
        """Plugins that could not be loaded. While there are any, no file is called valid."""
        self.manager = pluggy.PluginManager("fluidgraph")
        self.manager.add_hookspecs(hookspecs)
        self._collected: dict[str, dict[str, Any]] = {}
        for entry in sorted(entry_points(group="fluidgraph"), key=lambda entry: entry.name):
            if entry.name not in self.blocked:
                try:
                    self.manager.register(entry.load(), entry.name)
                except Exception as error:
                    self.failures.append(internal_error(error, entry.name))
        for plugin in plugins:
            self.manager.register(plugin)
        if not self.manager.has_plugin(BUILTIN):
            message = _("The built-in plugins were not found, so every file would look valid.")
            raise InputError.of("no_builtins", message, _("Install FluidGraph with pip, and do not block 'builtin'."))

    def collect(self, kind: str) -> dict[str, Any]:
        """The descriptors of the hook `fluidgraph_<kind>`, by name. Plugins may agree on kinds of their own."""
        if kind not in self._collected:
            found: dict[str, Any] = {}
            hook = getattr(self.manager.hook, f"fluidgraph_{kind}", None)
            for implementation in hook.get_hookimpls() if hook else ():
                try:
                    found |= {descriptor.name: descriptor for descriptor in implementation.function()}
                except Exception as error:
                    self.failures.append(internal_error(error, implementation.plugin_name))
            self._collected[kind] = {name: found[name] for name in sorted(found) if name not in self.blocked}
        return self._collected[kind]

    def get(self, kind: str, name: str) -> Any:
        found = self.collect(kind)
        if name not in found:
            raise InputError.of(
                f"unknown_{kind.removesuffix('s')}",
                _("No plugin provides '{name}'.").format(name=name),
                _("Choose one of: {names}.").format(names=listing(list(found), 20)),
                available=list(found),
            )
        return found[name]
