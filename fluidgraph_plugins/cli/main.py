"""The `fluidgraph` command. Its subcommands come from plugins, and each is given the engine as `ctx.obj`."""

import click

from fluidgraph_core import default_engine


class _PluginGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(default_engine().registry.collect("commands"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command = default_engine().registry.collect("commands").get(cmd_name)
        return command.load() if command else None


@click.group(cls=_PluginGroup)
@click.pass_context
def main(ctx: click.Context) -> None:
    """Find which loads of a pipe network lose service when something fails, and why."""
    ctx.obj = default_engine()
