"""Read a file with WNTR and solve its first instant with the quicker of its two simulators."""

import sys
import tempfile
from pathlib import Path

import wntr  # type: ignore[import-untyped]

if __name__ == "__main__":
    model = wntr.network.WaterNetworkModel(sys.argv[1])
    model.options.time.duration = 0
    with tempfile.TemporaryDirectory() as folder:
        results = wntr.sim.EpanetSimulator(model).run_sim(file_prefix=str(Path(folder, "run")))
    print(results.node["pressure"].min(axis=1))
