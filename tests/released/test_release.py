"""What each release wrote still opens, and what its manual shows still runs.

`first` holds the output of commit a9d749f, and `second` that of 3671f7a.
"""

import json
from pathlib import Path

import pytest
import tomli

from fluidgraph_core import analyze, load
from fluidgraph_plugins.explanation import compare, explain, load_result
from fluidgraph_plugins.reliability import compare_studies
from tests.docs.pages import PAGES
from tests.docs.test_examples import commands, examples, run_example, scratch  # noqa: F401

FIRST, SECOND = RELEASES = [Path(__file__).parent / name for name in ("first", "second")]
MANUALS = {
    (release.name, page): shown
    for release in RELEASES
    for page, shown in tomli.loads((release / "manual.toml").read_text("utf-8")).items()
}


def holds(now, then):
    """Whether nothing was lost or changed. Keys may have been added."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return all(holds(*pair) for pair in zip(now, then, strict=True))
    return now == then


def saved(path):
    return json.loads(path.read_text("utf-8"))


@pytest.mark.parametrize("name", ["analysis.json", "town_analysis.json"])
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_saved_result_opens_whole(release, name):
    result = load_result(release / name)
    assert holds(result.to_dict(), saved(release / name))
    for form in ("text", "markdown", "csv", "html"):
        assert result.loads[0].load_id in result.render(form, top=0)
    assert result.loads[0].load_id in explain(result, result.loads[0].load_id).render()


@pytest.mark.parametrize(
    ("name", "study", "total", "rows", "figure"),
    [
        ("sweep", "sweep", "undelivered_volume", "cases", "undelivered_volume"),
        ("sweep_instant", "sweep", "undelivered_flow", "cases", "undelivered_flow"),
        ("segments", "segments", "undelivered_volume", "cases", "undelivered_volume"),
        ("risk", "risk", "customer_hours_per_year", "links", "customer_hours_per_year"),
        ("fireflow", "fireflow", "failing", "hydrants", None),
    ],
)
def test_a_saved_study_that_does_not_name_itself_opens(name, study, total, rows, figure):
    path = SECOND / f"{name}.json"
    then, compared = saved(path)[rows], compare_studies(path, path).to_dict()
    expected = sum(row[figure] or 0 if figure else row["passes"] is False for row in then)
    assert [option[total] for option in compared["options"]] == pytest.approx([expected] * 2)
    assert (compared["study"], compared["elements"]) == (study, [])


def test_saved_sweeps_compare_as_they_did():
    compared = compare_studies(SECOND / "sweep.json", SECOND / "sweep_after.json").to_dict()
    changes = {row["ids"][0]: row["changes"][0] for row in compared["elements"]}
    assert changes == pytest.approx({"HillMain": -198.72, "P22": 0.273096}, abs=1e-6)


def test_a_converted_file_gives_the_result_that_it_gave():
    then, now = load_result(FIRST / "town_analysis.json"), analyze(load(FIRST / "town.toml"))
    assert now.warnings == ()
    assert [node.pressure for node in now.nodes] == pytest.approx([node.pressure for node in then.nodes], abs=1.0)
    assert [link.state for link in now.links] == [link.state for link in then.links]
    assert [load.status for load in now.loads] == [load.status for load in then.loads]
    assert len(compare(then, now).loads) == len(then.loads)


@pytest.mark.parametrize(("release", "page"), MANUALS)
@pytest.mark.usefixtures("scratch")
def test_the_released_manual_runs_unchanged(release, page):
    """A line that today's page still has is run by the test of that page, unless it makes a file for a later one."""
    today = "".join(source for _language, source, _lead in examples(page)) if page in PAGES else ""
    for example in MANUALS[release, page]:
        language, source = example["language"], example["source"]
        if language in ("sh", "console"):
            lines = [line for line, _shown in commands(source)]
            source = "\n".join(line for line in lines if f"{line}\n" not in today or makes_input(line))
        if language == "toml" or source not in today or makes_input(source):
            run_example(language, source, example.get("lead", ""))


def makes_input(line):
    return line.startswith("mkdir") or ((" -o " in line or " > " in line) and (".json" in line or ".toml" in line))
