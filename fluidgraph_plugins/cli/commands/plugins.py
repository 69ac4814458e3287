"""`fluidgraph plugins`."""

import sys
from collections.abc import Iterator
from typing import Any

import click

from fluidgraph_core import Engine
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.plugins import Registry
from fluidgraph_plugins.cli.messages import pen_for, print_json, show_diagnostics, verdict
from fluidgraph_plugins.cli.options import format_option


@click.command("plugins")
@format_option("text", "json")
@click.pass_obj
def command(engine: Engine, format: str) -> None:
    """List the installed plugins and what each provides. Exit with status 1 if one is broken."""
    registry = engine.registry
    failures = registry.failures(*registry.kinds)
    plugins = [_described(registry, name) for name in registry.packages]
    if format == "json":
        print_json({**verdict(failures), "plugins": plugins})
    else:
        click.echo("\n\n".join("\n".join(_lines(plugin)) for plugin in plugins))
        show_diagnostics(failures)
    if failures:
        raise SystemExit(1)


def _described(registry: Registry, name: str) -> dict[str, Any]:
    provides: dict[str, list[str]] = {}
    for (kind, descriptor), plugin in sorted(registry.providers.items()):
        if plugin == name:
            provides.setdefault(kind, []).append(descriptor)
    package = registry.packages[name]
    return {
        "name": name,
        "package": package and package.name,
        "version": package and package.version,
        "state": "blocked" if name in registry.blocked else "active" if registry.manager.has_plugin(name) else "broken",
        "provides": provides,
    }


def _lines(plugin: dict[str, Any]) -> Iterator[str]:
    pen = pen_for(sys.stdout)
    state = {"active": _("active"), "blocked": _("blocked"), "broken": _("broken")}[plugin["state"]]
    package = f" ({plugin['package']} {plugin['version']})" if plugin["package"] else ""
    yield from pen.paragraph(f"{plugin['name']}{package}: {state}", "title")
    for kind, names in plugin["provides"].items():
        yield from pen.paragraph(listing(names, 16), lead=f"  {kind:19}")
