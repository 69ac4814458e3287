"""What release 0.1.0 wrote still opens, and what its manual shows still runs. The files here are its own output."""

import json
from pathlib import Path

import pytest
import tomli

from fluidgraph_core import analyze, load
from fluidgraph_plugins.explanation import compare, explain, load_result
from tests.docs.pages import PAGES
from tests.docs.test_examples import commands, examples, run_example, scratch  # noqa: F401

HERE = Path(__file__).parent
MANUAL = tomli.loads((HERE / "manual.toml").read_text("utf-8"))


def holds(now, then):
    """Whether nothing was lost or changed. Keys may have been added."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return all(holds(*pair) for pair in zip(now, then, strict=True))
    return now == then


@pytest.mark.parametrize("name", ["analysis.json", "town_analysis.json"])
def test_a_saved_result_opens_whole(name):
    result = load_result(HERE / name)
    assert holds(result.to_dict(), json.loads((HERE / name).read_text("utf-8")))
    for form in ("text", "markdown", "csv", "html"):
        assert result.loads[0].load_id in result.render(form, top=0)
    assert result.loads[0].load_id in explain(result, result.loads[0].load_id).render()


def test_a_converted_file_gives_the_result_that_it_gave():
    then, now = load_result(HERE / "town_analysis.json"), analyze(load(HERE / "town.toml"))
    assert now.warnings == ()
    assert [node.pressure for node in now.nodes] == pytest.approx([node.pressure for node in then.nodes], abs=1.0)
    assert [link.state for link in now.links] == [link.state for link in then.links]
    assert [load.status for load in now.loads] == [load.status for load in then.loads]
    assert len(compare(then, now).loads) == len(then.loads)


@pytest.mark.parametrize("page", MANUAL)
@pytest.mark.usefixtures("scratch")
def test_the_released_manual_runs_unchanged(page):
    """A line that today's page still has is run by the test of that page, unless it makes a file for a later one."""
    today = "".join(source for _language, source, _lead in examples(page)) if page in PAGES else ""
    for example in MANUAL[page]:
        language, source = example["language"], example["source"]
        if language in ("sh", "console"):
            lines = [line for line, _shown in commands(source)]
            source = "\n".join(line for line in lines if f"{line}\n" not in today or makes_input(line))
        if language == "toml" or source not in today or makes_input(source):
            run_example(language, source, example.get("lead", ""))


def makes_input(line):
    return line.startswith("mkdir") or ((" -o " in line or " > " in line) and (".json" in line or ".toml" in line))
