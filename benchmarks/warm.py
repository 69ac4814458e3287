"""Imported by the process that workers are forked from, so that no call pays for imports or for loading kernels."""

from benchmarks.networks import EXAMPLES
from fluidgraph_core import default_engine
from fluidgraph_plugins.reliability import fire_flow, sweep


def warm_up() -> None:
    engine = default_engine()
    for name in ("example.toml", "town.inp"):
        network = engine.load(EXAMPLES / name)
        sweep(network, threads=1)
        fire_flow(network, residual=1e5, threads=1)
        result = engine.analyze(network)
    for format in engine.registry.collect("renderers"):
        engine.render(result, format)
    engine.registry.collect("tools")


warm_up()
