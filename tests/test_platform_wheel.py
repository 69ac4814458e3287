"""The kernels that the first study provides serve all the others, and a platform wheel can carry them."""

import json
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from click import UsageError
from llvmlite.binding import get_host_cpu_features

from fluidgraph_plugins.solvers.looped.kernels.caching import baseline
from release import platform_wheel
from tests.installed import Installed, run
from tests.support import EXAMPLES

LIST_KERNELS = """
from fluidgraph_plugins.solvers.looped import rehearsal
from fluidgraph_plugins.solvers.looped.kernels import caching

path_for = caching.path_for
caching.path_for = lambda name: print(path_for(name)) or path_for(name)
rehearsal.provide_kernels()
rehearsal.rehearse()
"""
RUN_ALL = """
import json, sys
from click.testing import CliRunner
from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.solvers.looped.kernels import compiling

compiling._compile = None
for words in json.loads(sys.argv[1]):
    done = CliRunner().invoke(main, [*words, "--format", "json"], catch_exceptions=False)
    assert done.stdout and "internal_error" not in done.output, (words, done.output)
    print(json.dumps(json.loads(done.stdout)))
"""
JOBS = [
    ["sweep", "town.inp"],
    ["sweep", "data_hall.toml", "--segments"],
    ["analyze", "town.inp", "--at", "7:00", "--fail", "HarbourMain"],
    ["explain", "plant.toml", "Reactor1", "-s", "north_burst"],
    ["simulate", "town.inp", "--fail", "RisingMain", "--from", "10pm", "--for", "20h"],
    ["fireflow", "town.inp", "--residual", "14 m", "--flow", "12 L/s"],
    ["isolate", "town_plan.toml", "P22", "--valves", "town_valves.csv", "--from", "10pm", "--for", "8h"],
    ["reliability", "data_hall.toml"],
    ["risk", "town_plan.toml"],
    ["invest", "town_plan.toml", "--budget", "2000", "--candidates", "town_candidates.csv"],
    ["audit", "town.inp"],
]


@pytest.mark.skipif(not all(get_host_cpu_features().get(each) for each in baseline()[1]), reason="an old processor")
def test_from_a_platform_wheel_no_study_compiles(installed, tmp_path, monkeypatch):
    # This machine's own kernels stand in for those of the baseline, which would take a minute.
    kernels = run(installed.program("python"), "-c", LIST_KERNELS, cwd=tmp_path, check=True).stdout.splitlines()
    tree = platform_wheel.unpacked(installed.wheel, tmp_path / "unpacked")
    wheel = platform_wheel.packed(tree, map(Path, kernels), tmp_path)
    assert f"-cp3{sys.version_info.minor}-" in wheel.name
    (metadata,) = tree.glob("*.dist-info/METADATA")
    assert f"Requires-Dist: numba=={version('numba')}\n" in metadata.read_text(encoding="utf-8")

    python = Installed(wheel, tmp_path).fresh(tmp_path).program("python")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    answers = run(python, "-P", "-c", RUN_ALL, json.dumps(JOBS), cwd=EXAMPLES, check=True).stdout.splitlines()
    assert len(answers) == len(JOBS)
    assert json.loads(answers[0])["cases"][0]["affected_flow"] > 0
    assert not (tmp_path / "cache").exists()

    with pytest.raises(UsageError, match="carries kernels already"):
        platform_wheel.unpacked(wheel, tmp_path / "again")
