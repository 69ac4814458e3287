"""Whole processes on small jobs, and the very first run."""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from uv import find_uv_bin

from benchmarks import peers
from benchmarks.bench import FLUIDGRAPH, Bench
from benchmarks.measuring import Cost
from benchmarks.networks import EXAMPLES, MIN_PRESSURE
from benchmarks.tables import JUDGED, NO_TARGET, Row, Table, Target, cell, ratio_row

_IMPORTS = (sys.executable, "-c", "import numpy, click, attrs, cattrs, pluggy, tomli")
_EXAMPLE = EXAMPLES / "example.toml"
_SMALL_JOBS: tuple[tuple[str | Path, ...], ...] = (
    ("--help",),
    ("check", _EXAMPLE),
    ("rules",),
    ("plugins",),
    ("schema",),
    ("skills", "--help"),
    ("tool", "analyze_scenario", _EXAMPLE),
    ("mcp",),
)
_SWEEP = ("sweep", EXAMPLES / "town.inp")
_FIRE = ("fireflow", EXAMPLES / "town.inp", "--residual", "14 m")
_COMPILING, _NOT_COMPILING = Target(most=60), Target(most=3)


def tables(bench: Bench) -> Iterator[Table]:
    yield Table("Start-up", ("Command", "FluidGraph", "Importing its libraries", *JUDGED), list(_small_jobs(bench)))
    rows = [] if bench.quick else list(_against_wntr(bench))
    yield Table("The whole `analyze` process", ("Network", "WNTR", "FluidGraph", *JUDGED), rows)
    yield Table("First run", ("Case", "Cost", "Says that it compiles", *JUDGED), list(_first_runs(bench)))


def _small_jobs(bench: Bench) -> Iterator[Row]:
    imports = bench.process(*_IMPORTS)
    others = [] if bench.quick else [(job, NO_TARGET) for job in _SMALL_JOBS]
    for words, target in ((("analyze", _EXAMPLE), Target(most=2)), *others):
        label = " ".join(word.name if isinstance(word, Path) else word for word in words)
        yield ratio_row(f"`{label}`", bench.process(FLUIDGRAPH, *words), imports, target)


def _against_wntr(bench: Bench) -> Iterator[Row]:
    script = Path(peers.__file__).with_name("wntr_analysis.py")
    bench.once(sys.executable, "-c", "import wntr")  # its bytecode and font cache
    for path in (EXAMPLES / "town.inp", *bench.public("net6", "bwsn2")):
        ours = bench.process(FLUIDGRAPH, "analyze", path, "--min-pressure", MIN_PRESSURE)
        target = Target(2) if path.stem == "net6" else NO_TARGET
        yield ratio_row(path.stem, bench.process(sys.executable, script, path), ours, target)


def _first_runs(bench: Bench) -> Iterator[Row]:
    cache = str(bench.scratch / "alone")
    yield _first_run("A sweep over time", bench.once(FLUIDGRAPH, *_SWEEP, NUMBA_CACHE_DIR=cache), _COMPILING)
    yield _first_run("Fire flow after it", bench.once(FLUIDGRAPH, *_FIRE, NUMBA_CACHE_DIR=cache), _NOT_COMPILING)
    if bench.quick:
        return
    program, cache = _from_platform_wheel(bench), str(bench.scratch / "unused")
    yield _first_run(
        "A sweep from a platform wheel", bench.once(program, *_SWEEP, NUMBA_CACHE_DIR=cache), _NOT_COMPILING
    )
    with ThreadPoolExecutor(2) as threads:
        cache = str(bench.scratch / "shared")
        runs = [threads.submit(bench.once, FLUIDGRAPH, *_SWEEP, NUMBA_CACHE_DIR=cache) for _ in range(2)]
    slower = max((run.result() for run in runs), key=lambda cost: cost.seconds)
    yield _first_run("The slower of two at once", slower, _COMPILING)


def _from_platform_wheel(bench: Bench) -> Path:
    """The program in a new environment, with its bytecode in place as pip leaves it."""
    uv, wheels, environment = find_uv_bin(), bench.scratch / "wheels", bench.scratch / "environment"
    bench.once(uv, "build", "--python", sys.executable, "--out-dir", wheels, EXAMPLES.parent)
    (pure,) = wheels.glob("*.whl")
    bench.once(sys.executable, "-m", "release.platform_wheel", pure)
    (wheel,) = set(wheels.glob("*.whl")) - {pure}
    bench.once(uv, "venv", "--python", sys.executable, environment)
    bench.once(uv, "pip", "install", "--compile-bytecode", "--python", environment, wheel)
    return environment / "bin" / FLUIDGRAPH.name


def _first_run(label: str, cost: Cost, target: Target) -> Row:
    return label, cell(cost), "yes" if "Compiling" in cost.messages else "no", *target.judge(cost.seconds, " s")
