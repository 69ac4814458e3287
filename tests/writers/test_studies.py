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
    "isolate": ["P3", "--for", "2h"],
    "risk": [],
}


def table(street, *arguments):
    return csv_rows(run("sweep", street, "--min-pressure", "20 m", "--format", "csv", *arguments).stdout)


@pytest.mark.parametrize("command", COMMANDS)
def test_workbook_and_layers_hold_what_the_csv_holds(street, command):
    (rates := street.with_name("rates.csv")).write_text("pipe,failure_rate (/year),repair_time (h)\nP3,1,4\n")

    def written(suffix):
        target = street.with_suffix(suffix)
        outcome = run(command, street, *COMMANDS[command], "--data", rates, "--min-pressure", "20 m", "-o", target)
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


def test_options_put_their_changes_on_the_map(street):
    study = street.with_suffix(".toml")
    tie = 'id = "Tie"\nfrom = "R"\nto = "1-2"\ndiameter = 0.2\nresistance = 1\nstate = "closed"'
    study.write_text(
        f'[network]\nimport = "street.inp"\n[[pipes]]\n{tie}\n[[scenarios]]\nid = "tied"\nopened = ["Tie"]'
    )
    target = street.with_suffix(".gpkg")
    run("sweep", study, "-s", "base", "-s", "tied", "--min-pressure", "20 m", "-o", target)
    assert by_id(features(target, "links"), "link")["P3"]["change_tied (L/s)"] == -0.5
    assert [row["name"] for row in features(target, "options")] == ["base", "tied"]


def test_a_crew_sees_every_valve_whatever_the_top(street):
    (valves := street.with_name("valves.csv")).write_text("link,node\n=SUM(A1),1\n=SUM(A1),007\n")
    for format in ("text", "markdown"):
        sheet = run("isolate", street, "=SUM(A1)", "--valves", valves, "--for", "1h", "--top", "1", "--format", format)
        assert sheet.stdout.count(" close") == 2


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
