"""Small networks and a way to run the command line."""

from click.testing import CliRunner

from fluidgraph_core import analyze, load, load_data
from fluidgraph_plugins.cli.main import main
from tests.support import EXAMPLES

EXAMPLE = EXAMPLES / "example.toml"


def run(*arguments, **keywords):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False, **keywords)


def example(scenario=None, **options):
    return analyze(load(EXAMPLE), scenario, **options)


def star(load_ids, *, name="star", resistance=1e9, min_pressure=300e3, **tables):
    """A 400 kPa pump with a pipe `to <id>` to each load of 1 L/s."""
    load = {"type": "load", "required_flow": 1e-3, "min_flow": 1e-3, "min_pressure": min_pressure}
    pipe = {"from": "S", "diameter": 0.05, "resistance": resistance}
    return load_data(
        {
            "network": {"name": name},
            "nodes": [{"id": "S", "type": "pump", "pressure": 400e3}, *({"id": id} | load for id in load_ids)],
            "pipes": [{"id": f"to {id}", "to": id} | pipe for id in load_ids],
            **tables,
        }
    )
