"""The user's own tables, as people save them."""

import io
import json
import random
from datetime import timedelta

import pandas as pd
import pytest
from click.testing import CliRunner
from openpyxl import Workbook

from fluidgraph_core import InputError, analyze, default_engine, load, load_data, load_text
from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.readers import convert
from fluidgraph_plugins.tools.runtime.workspace import Workspace
from tests.readers.support import VILLAGE, errors_of, parsed, under_caret, written

YEAR = 365 * 86400
NETWORK = VILLAGE.replace("spur", "007") + "[TAGS]\n LINK main trunk\n"
PIPES = "pipe,material,repair_time (h),failure_rate (/km/year)\nmain,Iron,8.5,0.25\n007,PVC,4,\n"
NODES = "node,customers,critical,min_pressure (m)\nhub,1200,no,\nmill,3,yes,20\n"


@pytest.fixture
def joined(tmp_path):
    def join(*tables):
        paths = [written(tmp_path, table, f"table{number}.csv") for number, table in enumerate(tables)]
        return load_text(NETWORK, "inp", data=paths)

    return join


def test_keys_are_stated_and_other_columns_carried(joined):
    network = joined(PIPES, NODES)
    main, spur, hub, mill, _lake = network.elements
    assert (main.repair_time, main.failure_rate) == (30600, pytest.approx(0.25 * 0.8 / YEAR))
    assert (main.attributes, spur.failure_rate) == ({"tag": "trunk", "material": "Iron"}, None)
    assert (hub.customers, hub.critical, hub.min_pressure) == (1200, False, None)
    assert (mill.customers, mill.critical, mill.min_pressure) == (3, True, 196133)
    assert not network.warnings


SAVED_FORMS = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "quoted decimal commas": lambda text: text.replace("8.5", '"8,5"').replace("0.25", '"0,25"'),
    "tabs": lambda text: text.replace(",", "\t"),
    "a bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "a title": lambda text: "Pipe and node data, 2024\nExported from GIS,,\n\n" + text,
    "empty rows and columns": lambda text: text.replace("\n", ",,\n,,,\n\n"),
    "letter case": lambda text: text.replace("repair_time (h)", "Repair Time [H]").replace("node,", "NODE ID,"),
    "ids as numbers": lambda text: text.replace("007", "7.0"),
    "units in cells": lambda text: text.replace(" (h)", "").replace("8.5", "8:30").replace(",4,", ",240 min,"),
    "grouped thousands": lambda text: text.replace("1200", '"1,200.0"'),
    "spaced thousands": lambda text: text.replace("1200", "1\u202f200"),
    "comments": lambda text: "# pipe, node\n" + text + "# checked, by Ann, in May\n",
    "a repeated header": lambda text: (
        text + text.split("\n")[0].upper().replace("(H)", "(h)").replace("(M)", "(m)").replace("/KM/YEAR", "/km/year")
    ),
    "unknown values": lambda text: text.replace(",\n", ",N/A\n"),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_give_the_clean_result(joined, form):
    network = joined(*map(SAVED_FORMS[form], (PIPES, NODES)))
    assert (network.elements, network.warnings) == (joined(PIPES, NODES).elements, ())


def test_every_sheet_of_a_workbook_is_read(joined, tmp_path):
    book = Workbook()
    sheets = {
        "Pipes": [["Assets"], [], PIPES.split("\n")[0].split(","), ["main", "Iron", timedelta(hours=8.5), 0.25]],
        "Nodes": [NODES.split("\n")[0].split(","), ["hub", 1200, False], ["mill", 3, True, 20]],
    }
    sheets["Pipes"].append([7, "PVC", 4])
    book.active.append(["Notes for the reader"])
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "assets.xlsx")
    network = load_text(NETWORK, "inp", data=[path])
    assert network.elements == joined(PIPES, NODES).elements
    assert [warning.code for warning in network.warnings] == ["unused_data"]
    book["Nodes"]["D2"] = "#DIV/0!"
    book.save(path)
    assert "D2" in load_text(NETWORK, "inp", data=[path]).warnings[0].message
    book["Pipes"].merge_cells("B4:B5")
    book.save(path)
    assert load_text(NETWORK, "inp", data=[path]).links[1].attributes == {"material": "Iron"}
    book["Nodes"]["B3"] = -3
    book.save(path)
    [error] = errors_of(load_text, NETWORK, "inp", data=[path])
    assert (error.line, error.source_line[:6], under_caret(error)[:2]) == (3, "Nodes:", "-3")


@pytest.mark.parametrize(
    ("table", "rates"),
    [
        ("material,failure_rate (/year)\niron,2\nPVC,3", [1, 3]),
        ("tag,failure_rate (/year)\ntrunk,2", [1, None]),
        ("material,failure_rate (/year)\n,7\nIron,2", [1, 7]),
        ("material,diameter (mm),failure_rate (/year)\nPVC,-,4\nN/A,N/A,3", [1, 4]),
        ("diameter (mm),failure_rate (/year)\n100,5", [1, 5]),
        ("material,diameter (mm),failure_rate (/year)\nPVC,100,4\nPVC,,3", [1, 4]),
    ],
)
def test_a_table_without_ids_serves_the_elements_that_match(joined, table, rates):
    network = joined(table, "link,material,failure_rate (/year)\nmain,Iron,1\n007,PVC,")
    assert [link.failure_rate and round(link.failure_rate * YEAR) for link in network.links] == rates
    assert [link.diameter for link in network.links] == [0.15, 0.1]


def test_a_rate_per_length_passes_over_the_valves_that_match(tmp_path):
    table = written(tmp_path, "diameter (mm),failure_rate (/km/year),repair_time (h)\n100,1,2", "rates.csv")
    *_, valve = load_text(NETWORK + "[VALVES]\n v hub mill 100 TCV 1", "inp", data=[table]).links
    assert (valve.failure_rate, valve.repair_time) == (None, 7200)


def test_a_tag_serves_as_a_column(joined):
    assert [link.repair_time for link in joined("Tag;repair_time (h)\nTrunk;2").links] == [7200, None]


@pytest.mark.parametrize(
    ("table", "code", "line", "pointed_at"),
    [
        (PIPES.replace(" (h)", ""), "invalid_table", 1, "repair_time"),
        (PIPES.replace("8.5", "-8"), "invalid_numeric_range", 2, "-8"),
        (PIPES.replace("8.5", "soon"), "wrong_type", 2, "soon"),
        (PIPES.replace("8.5", "8 m"), "wrong_unit", 2, "8 m"),
        (PIPES.replace("8.5", "8,5"), "invalid_table", 2, "0.25"),
        (PIPES.replace("Iron", '"Iron'), "invalid_table", 2, "main"),
        (PIPES + "main,Iron,2,", "invalid_table", 4, "main"),
        (PIPES.replace("material", "node"), "invalid_table", 1, "node"),
        (NODES.replace("1200", '"1,200"'), "invalid_table", 2, "1,200"),
        (PIPES.replace(",", ";").replace("8.5", "8.500").replace("0.25", ""), "invalid_table", 2, "8.500"),
        (NODES.replace("1200", "1.200"), "invalid_table", 2, "1.200"),
        (NODES.replace("yes", "maybe"), "invalid_table", 3, "maybe"),
        (NODES + "lake,5", "unknown_key", 4, "5"),
        ("pipe,repair_time (h)\nmain,5\n\npipe,repair_time (d)\n007,2", "invalid_table", 4, "pipe"),
        ("pipe,repair_time (h)\nmain,5\n\nnode,customers,critical\nhub,2,no", "invalid_table", 4, "node"),
        ("tag,repair_time (h)\ntrunk,5\ntype,repair_time (d)\npipe,2", "invalid_table", 3, "type"),
        ("node,customers (thousands)\nhub,1.2", "unknown_unit", 2, "1.2"),
        ("colour,repair_time (h)\nblue,2", "invalid_table", 1, "colour"),
    ],
)
def test_a_fault_is_one_error_at_its_cell(joined, table, code, line, pointed_at):
    [error] = errors_of(joined, table)
    assert (error.code, error.file[-10:], error.line) == (code, "table0.csv", line)
    assert under_caret(error).startswith(pointed_at)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (NODES.replace("mill", "mil"), "Did you mean 'mill'?"),
        (NODES.replace("customers", "custommers"), "To state customers"),
        ("link,customers\nmain,4", "only carried along"),
        ("tag,repair_time (h)\nlead,2", "No element matches"),
        ("pipe,Roughness (mm)\nmain,0.1", "changes the law of friction of these pipes: main"),
        ("tag,diameter (mm),repair_time (h)\ntrunk,,12\n,150,3", "Line 2 fits some of the same elements"),
        ("street,node,customers\n# 5 Mill Lane,hub,5", "and so are read"),
        ("link,street\nmain,Straße".encode("cp1252"), "--data-encoding"),
    ],
)
def test_nothing_is_dropped_in_silence(joined, table, words):
    [warning] = joined(table).warnings
    assert words in str(warning)


def test_a_workbook_with_a_stray_cell_far_away_is_refused(tmp_path):
    book = Workbook()
    book.active["A1"], book.active["XFD50000"] = "link", 1
    book.save(path := tmp_path / "assets.xlsx")
    assert [error.code for error in errors_of(load_text, NETWORK, "inp", data=[path])] == ["input_too_large"]


def test_tables_come_through_every_door(tmp_path):
    path, table = written(tmp_path, NETWORK, "village.inp"), written(tmp_path, NODES, "nodes.csv")
    wrapper = written(tmp_path, '[network]\nimport = "village.inp"\ndata = ["nodes.csv"]')
    expected = load(path, data=table).elements
    assert load(wrapper).elements == load_text(convert(wrapper).text).elements == expected
    assert load_data(parsed(NETWORK).tables, data=[table]).elements == expected
    run = CliRunner().invoke(main, ["analyze", str(path), "--data", str(table), "--format", "json"])
    assert [load["status"] for load in json.loads(run.stdout)["loads"]] == ["UNRATED", "NORMAL"]
    toolbox = Workspace(default_engine(), [tmp_path]).toolbox()
    assert "NORMAL" in json.dumps(toolbox.call("analyze_scenario", {"path": "village.inp", "data": ["nodes.csv"]}))
    assert toolbox.call("parse_network", {"path": wrapper.name})["ok"]


def test_a_tool_reads_only_tables_in_allowed_folders(tmp_path):
    (allowed := tmp_path / "allowed").mkdir()
    written(allowed, NETWORK, "village.inp"), written(allowed, NODES, "in.csv"), written(tmp_path, NODES, "out.csv")
    toolbox = Workspace(default_engine(), [allowed]).toolbox()
    for arguments in ({"path": "village.inp", "data": [str(tmp_path / "out.csv")]}, {"path": str(allowed / "in.csv")}):
        assert "path_not_allowed" in json.dumps(toolbox.call("parse_network", arguments))


def test_no_damaged_table_crashes(joined):
    rng, accepted = random.Random(0), 0
    for _ in range(200):
        text = rng.choice([PIPES, NODES, "tag,diameter (mm),repair_time (h)\ntrunk,150,2\n,100,3"])
        for _ in range(rng.choice([1, 2, 5])):
            at = rng.randrange(len(text))
            new = rng.choice([*',;."\n\r\0(e-²', "", "1e999", "type", ",curve", ",setting", "9" * 200])
            text = text[:at] + new + text[at + rng.choice([0, 1, 6]) :] or " "
        try:
            accepted += bool(joined(text))
        except InputError as error:
            assert "internal_error" not in str(error), text
    assert accepted > 20


def test_a_remark_may_begin_with_a_hash(joined):
    network = joined("comment,node,customers (no.)\n# of flats unknown,hub,5\n# checked\nx,mill,7")
    assert ([node.customers for node in network.nodes], network.warnings) == ([5, 7, None], ())


def test_a_row_for_pipes_of_any_material_leaves_the_sources_alone(joined):
    network = joined(PIPES, "material,failure_rate (/km/year),repair_time (h)\n,0.2,10")
    assert [element.repair_time for element in network.elements] == [30600, 14400, None, None, None]
    assert network.links[1].failure_rate * YEAR == pytest.approx(0.2e-3 * network.links[1].length)


def test_the_assumptions_count_the_hydraulic_values_that_tables_changed(joined):
    result = analyze(joined("pipe,diameter (mm),repair_time (h)\nmain,280,3\n007,100,3"))
    assert "tables changed: 1 (main.diameter)" in default_engine().render(result, "markdown")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda book: book.active.cell(2, 2, "=5*20"), "without their value are read as empty: B2"),
        (lambda book: book.active.merge_cells("B2:B3"), "merged over several rows"),
        (lambda book: book.copy_worksheet(book.active).cell(2, 2, 999), "gives 'hub' another customers on line 2"),
    ],
)
def test_a_workbook_that_leaves_a_count_in_doubt_says_so(tmp_path, spoil, words):
    book = Workbook()
    for row in (["node", "customers"], ["hub", 5], ["mill", 7]):
        book.active.append(row)
    spoil(book), book.save(path := tmp_path / "a.xlsx")
    [warning] = load_text(NETWORK, "inp", data=[path]).warnings
    assert words in warning.message


def test_no_damaged_workbook_crashes(tmp_path):
    book, rng, codes = Workbook(), random.Random(0), set()
    book.active.append(["node", "customers"]), book.active.append(["hub", 5]), book.save(path := tmp_path / "a.xlsx")
    sound = path.read_bytes()
    for _ in range(60):
        at = rng.randrange(4, len(sound))
        path.write_bytes(sound[:at] + rng.randbytes(8) + sound[at + 8 :])
        try:
            load_text(NETWORK, "inp", data=[path])
        except InputError as error:
            codes |= {fault.code for fault in error.errors}
    assert {"unreadable_file"} <= codes <= {"unreadable_file", "input_too_large", "invalid_table"}


def test_a_dataframe_or_dicts_serve_as_a_table(joined):
    pipes, nodes = pd.read_csv(io.StringIO(PIPES), dtype={"pipe": str}), pd.read_csv(io.StringIO(NODES))
    expected = joined(PIPES, NODES).elements
    assert load_text(NETWORK, "inp", data=[pipes.convert_dtypes(), nodes.set_index("node")]).elements == expected
    assert load_text(NETWORK, "inp", data=nodes).nodes == joined(NODES).nodes
    assert load_text(NETWORK, "inp", data=[{"node": "hub", "customers": 1.234}]).nodes[0].customers == 1.234
    for wrong in (5, [5], {"node": ["hub"]}, nodes["customers"], pd.DataFrame()):
        assert [error.code for error in errors_of(load_text, NETWORK, "inp", data=wrong)] == ["invalid_table"]
