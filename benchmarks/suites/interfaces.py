"""Each job from file to answer, through the command line, the library and the tools."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from attrs import Factory, frozen

from benchmarks.bench import FLUIDGRAPH, Bench
from benchmarks.measuring import Watch
from benchmarks.networks import MIN_PRESSURE, Generated
from benchmarks.tables import Row, Table, cell
from fluidgraph_core import Network, analyze, default_engine, load
from fluidgraph_plugins.audit import audit
from fluidgraph_plugins.explanation import compare, explain
from fluidgraph_plugins.readers import convert
from fluidgraph_plugins.reliability import (
    fire_flow,
    invest,
    isolate,
    reliability,
    remedies,
    respond,
    risk,
    sweep,
    sweep_segments,
)
from fluidgraph_plugins.simulation import simulate
from fluidgraph_plugins.tools.runtime.workspace import Workspace

NETWORKS = (
    Generated("tree", 50),
    Generated("grid", 900, "inp", "pressure-driven"),
    Generated("grid", 900, "inp", "daily"),
    Generated("tree", 10_000),
    Generated("grid", 10_000, "inp"),
)
LOAD, FAILED = "N40", "P0"
HYDRANTS = tuple(f"N{node}" for node in range(1, 21))
ELEMENTS = tuple(f"P{link}" for link in range(20))
"""Studies try only these, so that a row shows the cost around the solver. The sweeps suite times the solver."""


@frozen
class Task:
    words: Sequence[str]
    """The command, then what follows the file."""
    library: Callable[..., object]
    """Takes the network's file, and then the `tables`."""
    tool: str | None = None
    arguments: Mapping[str, object] = Factory(dict)
    tables: Sequence[Literal["data", "candidates"]] = ()

    def files(self, bench: Bench, path: Path) -> dict[str, Path]:
        return {name: bench.rates(path) if name == "data" else _renewals(bench) for name in self.tables}


def _loaded(path: Path, *data: Path) -> Network:
    return load(path, min_pressure=MIN_PRESSURE, data=data)


def _renewals(bench: Bench) -> Path:
    rows = "".join(f"{link},1,set {link}.failure_rate=0\n" for link in ELEMENTS[:5])
    (path := bench.scratch / "renewals.csv").write_text(f"name,cost,change\n{rows}", encoding="utf-8")
    return path


def _compared(path: Path) -> object:
    network = _loaded(path)
    return compare(analyze(network), analyze(network, fail=[FAILED])).to_dict()


def _explained(path: Path) -> object:
    network = _loaded(path)
    return explain(analyze(network, fail=[FAILED]), LOAD, remedies(network, LOAD, fail=[FAILED])).to_dict()


def _rendered(format: str) -> Callable[[Path], str]:
    return lambda path: analyze(_loaded(path)).render(format)


_IN_TOOLS = {"data": "data", "candidates": "candidates_path"}
_ONLY = ("--elements", ",".join(ELEMENTS))
TASKS = {
    "check": Task(["check"], _loaded, "parse_network"),
    "analyze": Task(["analyze", "--format", "json"], _rendered("json"), "analyze_scenario"),
    "report": Task(["analyze", "--format", "markdown"], _rendered("markdown"), "render_report"),
    "page": Task(["analyze", "--format", "html"], _rendered("html")),
    "explain": Task(
        ["explain", LOAD, "--fail", FAILED], _explained, "explain_load", {"load_id": LOAD, "fail": [FAILED]}
    ),
    "compare": Task(
        ["compare", "--fail", FAILED],
        _compared,
        "compare_scenarios",
        {"before": "base", "after": "base", "fail": [FAILED]},
    ),
    "sweep": Task(
        ["sweep", *_ONLY],
        lambda path: sweep(_loaded(path), elements=ELEMENTS).to_dict(),
        "sweep_failures",
        {"elements": list(ELEMENTS)},
    ),
    "segments": Task(["sweep", "--segments"], lambda path: sweep_segments(_loaded(path)).to_dict(), "sweep_segments"),
    "reliability": Task(
        ["reliability", *_ONLY],
        lambda path: reliability(_loaded(path), elements=ELEMENTS).to_dict(),
        "assess_reliability",
        {"elements": list(ELEMENTS)},
    ),
    "simulate": Task(
        ["simulate", "--fail", FAILED],
        lambda path: simulate(_loaded(path), fail=[FAILED]).to_dict(),
        "simulate_outage",
        {"fail": [FAILED]},
    ),
    "isolate": Task(
        ["isolate", FAILED], lambda path: isolate(_loaded(path), FAILED).to_dict(), "isolate_link", {"link": FAILED}
    ),
    "risk": Task(["risk"], lambda path, data: risk(_loaded(path, data)).to_dict(), "assess_risk", tables=["data"]),
    "respond": Task(
        ["respond", "--fail", FAILED],
        lambda path: respond(_loaded(path), fail=[FAILED]).to_dict(),
        "respond",
        {"fail": [FAILED]},
    ),
    "invest": Task(
        ["invest", "--budget", "2"],
        lambda path, data, candidates: invest(_loaded(path, data), budget=2, candidates=candidates).to_dict(),
        "invest",
        {"budget": 2},
        ["data", "candidates"],
    ),
    "audit": Task(["audit"], lambda path: audit(_loaded(path)).to_dict(), "audit"),
    "fireflow": Task(
        ["fireflow", "--residual", MIN_PRESSURE, "--nodes", ",".join(HYDRANTS)],
        lambda path: fire_flow(_loaded(path), HYDRANTS, residual=MIN_PRESSURE).to_dict(),
        "fire_flow",
        {"residual": MIN_PRESSURE, "nodes": list(HYDRANTS)},
    ),
    "convert": Task(["convert", "-o", "-"], convert),
}


def through_library(watch: Watch, task: str, *files: Path) -> None:
    with watch.running():
        TASKS[task].library(*files)


def through_tool(watch: Watch, tool: str, arguments: Mapping[str, object], path: Path) -> None:
    with watch.running():
        toolbox = Workspace(default_engine(), allow=[path.parent]).toolbox()
        reply = toolbox.call(tool, {"path": str(path), "min_pressure": MIN_PRESSURE, **arguments})
    if not reply["ok"]:
        raise RuntimeError(reply["errors"])


def tables(bench: Bench) -> Iterator[Table]:
    for path in map(bench.generated, () if bench.quick else NETWORKS):
        rows = [_row(bench, name, path) for name in TASKS]
        yield Table(f"From file to answer: {path.name}", ("Job", "Command line", "Library", "Tool"), rows)


def _row(bench: Bench, name: str, path: Path) -> Row:
    task = TASKS[name]
    (command, *rest), files = task.words, task.files(bench, path)
    rest += [word for table, file in files.items() for word in (f"--{table}", str(file))]
    arguments = {
        **task.arguments,
        **{_IN_TOOLS[table]: [str(f)] if table == "data" else str(f) for table, f in files.items()},
    }
    return (
        name,
        cell(bench.once(FLUIDGRAPH, command, path, *rest, "--min-pressure", MIN_PRESSURE)),
        cell(bench.call(through_library, name, path, *files.values())),
        cell(bench.call(through_tool, task.tool, arguments, path)) if task.tool else "",
    )
