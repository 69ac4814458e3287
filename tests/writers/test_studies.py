"""Every kind of result in every format, with tables that join."""

import json

import openpyxl
import pytest

from tests.reports.support import run
from tests.writers.support import by_id, csv_rows, features

COMMANDS = {
    "explain": ["007"],
    "compare": ["--fail", "P3"],
    "simulate": ["--fail", "P3", "--for", "2h"],
    "sweep": [],
    "reliability": [],
    "fireflow": ["--residual", "14 m"],
}


def table(street, *arguments):
    return csv_rows(run("sweep", street, "--min-pressure", "20 m", "--format", "csv", *arguments).stdout)


@pytest.mark.parametrize("command", COMMANDS)
def test_workbook_and_layers_hold_what_the_csv_holds(street, command):
    def written(suffix):
        target = street.with_suffix(suffix)
        outcome = run(command, street, *COMMANDS[command], "--min-pressure", "20 m", "-o", target)
        assert outcome.exit_code == 0, outcome.output
        return target

    def as_text(row):
        return {
            key: "" if cell is None else f"{cell:.10g}" if isinstance(cell, float) else str(cell) for key, cell in row
        }

    expected = [
        {key: cell.removeprefix("'") for key, cell in row.items()}
        for row in csv_rows(written(".csv").read_text("utf-8"))
    ]
    summary, sheet, *_others = openpyxl.load_workbook(written(".xlsx"))
    headings, *rows = sheet.values
    assert [as_text(zip(headings, row, strict=True)) for row in rows] == expected != []
    assert "Assumptions" in dict(summary.values)
    package, collection = written(".gpkg"), json.loads(written(".geojson").read_text("utf-8"))
    for found in (
        features(package, "links") + features(package, "nodes"),
        [each["properties"] for each in collection["features"]],
    ):
        assert len(found) == 7
        for row in expected:
            feature = as_text(by_id(found, row["kind"])[row["id"]].items())
            assert {
                key: cell for key, cell in row.items() if cell and not key.endswith(("_id", "_kind"))
            }.items() <= feature.items()


def test_a_sweep_joins_on_plain_ids_with_the_users_own_columns(street):
    (data := street.with_name("pipes.csv")).write_text("pipe,material,rank\n1,cast iron,old\n")
    rows = table(street, "--data", data)
    assert [row["rank"] for row in rows] == ["1", "2", "3", "4"]
    assert [
        by_id(rows, "link")["1"][key] for key in ("failed", "length (m)", "diameter (mm)", "material", "rank (data)")
    ] == [*("link:1", "100", "200", "cast iron", "old")]
    assert by_id(rows, "node")["R"]["length (m)"] == ""


def test_each_failure_and_load_has_a_row_on_request(street):
    rows = table(street, "--list-loads", "--table", "affected")
    assert {
        (row["load_id"], row["effect"]) for row in rows if (row["failed_id"], row["failed_kind"]) == ("1", "link")
    } == {
        ("1", "unreachable"),
        ("007", "unreachable"),
        ("1-2", "unreachable"),
    }
    assert len(rows) == 3 + 3 + 2 + 1


def test_a_segment_is_repeated_for_each_of_its_elements(street):
    (valves := street.with_name("valves.csv")).write_text("link,node\nP3,007\n")
    rows = table(street, "--valves", valves, "--table", "elements")
    assert {row["id"]: (row["rank"], row["length (m)"]) for row in rows if row["kind"] == "link"} == {
        "1": ("1", "100"),
        "'=SUM(A1)": ("1", "250"),
        "P3": ("2", "80"),
    }


def test_the_command_that_a_sweep_suggests_can_be_copied_whole(street):
    [line] = [line for line in run("sweep", street).stdout.splitlines() if line.startswith("fluidgraph")]
    assert line.endswith("--fail link:1")


def test_events_are_a_table_and_not_attributes(street):
    run(
        "simulate",
        street,
        "--fail",
        "link:1",
        "--for",
        "1h",
        "--until",
        "1:00",
        "-o",
        target := street.with_suffix(".gpkg"),
    )
    first = features(target, "events")[0]
    assert (first["id"], first["kind"], first["state"]) == ("1", "link", "failed")
