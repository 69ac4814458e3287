"""`python -m benchmarks`."""

import os
import pkgutil
import platform
import tempfile
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import click

from benchmarks import suites as suite_modules
from benchmarks.bench import Bench

SUITES = [module.name for module in pkgutil.iter_modules(suite_modules.__path__)]
_PACKAGES = ("fluidgraph", "numpy", "numba", "owa-epanet", "wntr")


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
@click.option(
    "--networks",
    type=click.Path(file_okay=False, path_type=Path),
    default="../shared/networks",
    show_default=True,
    help="The folder of public EPANET files. Rows whose file is absent are left out.",
)
@click.option("--cpu-time", is_flag=True, help="Count processor time, for a busy machine. Leaves out two-thread rows.")
@click.option("--quick", is_flag=True, help="Leave out the slowest rows and those with no target.")
def main(suites: tuple[str, ...], networks: Path, cpu_time: bool, quick: bool) -> None:
    """Run the named suites, or all of them, and print Markdown tables."""
    packages = ", ".join(f"{name} {version(name)}" for name in _PACKAGES)
    click.echo(f"{platform.platform()}, {os.cpu_count()} processors, Python {platform.python_version()}, {packages}.")
    click.echo(f"Times are {'processor' if cpu_time else 'wall-clock'} time.")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(networks, Path(scratch), cpu_time, quick)
        bench.warm_up()
        for suite in suites or SUITES:
            for table in import_module(f"benchmarks.suites.{suite}").tables(bench):
                if table.rows:
                    click.echo(f"\n{table.markdown()}")
    if bench.absent:
        click.echo(f"\nLeft out, since {networks} lacks them: {', '.join(sorted(bench.absent))}.")


if __name__ == "__main__":
    main()
