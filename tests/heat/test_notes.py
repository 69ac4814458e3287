"""The note reader on model-labelled notes."""

import json
from pathlib import Path

import pytest

from fluidgraph_plugins.domains.heat.notes import read_note
from tests.heat.support import assess, converse


def labelled(name):
    lines = (Path(__file__).parent / name).read_text("utf-8").splitlines()
    return [pytest.param(json.loads(line), id=f"line{number}") for number, line in enumerate(lines, 1)]


@pytest.mark.parametrize("note", labelled("notes.jsonl"))
def test_a_note_gets_its_grade_and_materials(note):
    verdict, materials = assess(note["text"])
    assert (verdict.level, materials) == (note["defect_level"], note["materials"])
    assert (verdict.question is None) == (note["defect_level"] is not None)
    if "rise_c" in note:
        assert float(verdict.readings.rise) == note["rise_c"]


@pytest.mark.parametrize("note", labelled("hard_notes.jsonl"))
def test_a_note_in_hard_wording_is_graded_right_or_asked_about(note):
    assert assess(note["text"])[0].level in (note["defect_level"], None)


@pytest.mark.parametrize("note", labelled("reference_notes.jsonl"))
def test_the_findings_of_a_reference_note(note, tmp_path):
    outcome = converse(tmp_path).ask(note["text"])
    expected = {key: value for key, value in note.items() if key != "text"}
    assert outcome.status == "answered"
    assert {key: outcome.findings[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("10kV 母排，环温25℃，ΔT=30K", "zh"),
        ("城东变电站 lug: ambient 25C, surface 53C", "en"),
        ("沿海站 disconnector 发热，环境温度25℃", "zh"),
        ("25/53", "en"),
    ],
)
def test_the_language_is_that_of_most_words(text, language):
    assert read_note(text).language == language


@pytest.mark.parametrize(
    ("text", "outage"),
    [
        ("需停电处理", True),
        ("无需停电", False),
        ("不需要停电处理", False),
        ("The repair requires an outage.", True),
        ("No outage required.", False),
        ("It needs no outage.", False),
        ("上次停电后复测", False),
    ],
)
def test_a_request_for_an_outage(text, outage):
    assert read_note(text).outage is outage
