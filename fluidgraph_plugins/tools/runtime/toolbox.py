"""The registry of tools: one way to call them, and one envelope for whatever happens."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypedDict, cast

from fluidgraph_core import Diagnostic, InputError
from fluidgraph_core.diagnostics import internal_error
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.tools import Hazard, Reply, Tool
from fluidgraph_plugins.tools.runtime.arguments import parse_arguments
from fluidgraph_plugins.tools.runtime.fitting import fitted, unabridged
from fluidgraph_plugins.tools.runtime.schemas import Schema, definitions


class Envelope(TypedDict):
    ok: bool
    tool: str
    data: Any
    errors: list[dict[str, Any]]
    warnings: list[dict[str, Any]]


class Toolbox:
    """Tools with the context that each is given. Replies are cut to a size for models, unless wanted `whole`."""

    def __init__(self, tools: Iterable[Tool], context: Any, whole: bool = False) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self.context = context
        self.whole = whole

    def schemas(self, format: str) -> list[Schema]:
        """The tools as `anthropic`, `openai` or `mcp` wants them described."""
        return definitions(self.tools.values(), format)

    def find(self, name: str) -> Tool:
        if name not in self.tools:
            message = _("There is no tool '{name}'.").format(name=name)
            suggestion = _("Choose one of: {names}.").format(names=listing(list(self.tools), 50))
            raise InputError.of("unknown_tool", message, suggestion, available=list(self.tools))
        return self.tools[name]

    def call(self, name: str, arguments: object = None) -> Envelope:
        """Run a tool on an object of arguments, or on its JSON text. Never raises."""
        return self.begin(name, arguments)()

    def begin(self, name: str, arguments: object = None) -> Callable[[], Envelope]:
        """The part of a call that must take its turn. What it returns does the rest, beside other calls if need be."""
        try:
            work = self._begin(self.find(name), arguments)
        except Exception as error:
            return partial(self.failure, name, error)

        def finish() -> Envelope:
            try:
                reply = work()
                return self.envelope(name, reply.data, reply.warnings)
            except Exception as error:
                return self.failure(name, error)

        return finish

    def _begin(self, tool: Tool, arguments: object) -> Callable[[], Reply]:
        return partial(tool.run, self.context, parse_arguments(tool, arguments))

    def hazard(self, name: str, arguments: object = None) -> Hazard | Envelope | None:
        """Ask, without running it, whether a call is a high-risk write.

        A call that cannot be assessed gets the envelope of its failure, and must not be run.
        """
        try:
            tool = self.find(name)
            return tool.hazard(self.context, parse_arguments(tool, arguments)) if tool.hazard else None
        except Exception as error:
            return self.failure(name, error)

    def failure(self, name: str, error: Exception) -> Envelope:
        diagnostics = error.diagnostics if isinstance(error, InputError) else [internal_error(error, name)]
        return self.envelope(name, None, diagnostics)

    def envelope(self, name: str, data: Mapping[str, Any] | None, diagnostics: Sequence[Diagnostic]) -> Envelope:
        errors, warnings = ([d for d in diagnostics if d.severity == severity] for severity in ("error", "warning"))
        parts = {"ok": not errors, "tool": name, "data": data, "errors": errors, "warnings": warnings}
        envelope = unabridged(parts) if self.whole else fitted(parts)
        if envelope is None:
            suggestion = _("The command 'fluidgraph tool' prints replies whole.")
            return self.failure(
                name, InputError.of("reply_too_large", _("The reply is too large to show."), suggestion)
            )
        return cast(Envelope, envelope)
