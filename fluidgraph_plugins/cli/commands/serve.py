from threading import Thread

import click

from fluidgraph_core import Engine
from fluidgraph_core.language import _
from fluidgraph_plugins.cli.options import NetworkFile, network_options


@click.command("serve")
@network_options
@click.option("--port", metavar="N", type=click.IntRange(0, 65535), help="By default 8642, or else any that is free.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.pass_obj
def command(engine: Engine, source: NetworkFile, port: int | None, no_browser: bool) -> None:
    """Open the network in your browser: point at a pipe, and ask the next question.

    It runs on this machine alone, needs no internet and never writes to the model. Ctrl-C stops it.
    """
    import webbrowser

    from fluidgraph_plugins.app.model import Model  # listing the commands need not wait for the server
    from fluidgraph_plugins.app.serving import Listener

    model = Model(engine, source.path, source.reading.options)
    model.network({})
    listener = Listener(model, port)
    click.echo(
        _("FluidGraph is serving {file}. Open this address, and press Ctrl-C to stop.").format(file=source.path),
        err=True,
    )
    click.echo(listener.access.address)
    if not no_browser:
        Thread(target=webbrowser.open, args=(listener.access.address_for_one_use(),), daemon=True).start()
    listener.serve_until_stopped()
