import openpyxl
from python_calamine import CalamineWorkbook

from fluidgraph_core import analyze
from fluidgraph_plugins.writers import excel, save
from tests.reports.support import example, run, star
from tests.reports.test_formats import AWKWARD


def test_a_workbook_has_a_summary_and_a_sheet_for_each_table(street):
    run("analyze", street, "--fail", "P3", "--flow-unit", "gpm", "-o", target := street.with_suffix(".xlsx"))
    book = openpyxl.load_workbook(target)
    assert book.sheetnames == ["Summary", "loads", "links", "nodes", "sources"]
    assert ("Assumptions", "Pass mark: none, so pressure is not judged.") in book["Summary"].values
    links = book["links"]
    assert (links.freeze_panes, links.auto_filter.ref) == ("B2", links.dimensions)
    headings, *rows = links.values
    failed = dict(zip(headings, rows[0], strict=True))
    assert [failed[key] for key in ("id", "flow (gpm)", "length (ft)", "diameter (in)")] == [
        *("P3", None, 262.4671916, 2.952755906)
    ]


def test_ids_stay_text(tmp_path):
    ids = ["007", "1-2", "1E5", "TRUE", "{=A1}", "http://a.example", "<r>x</r>", "_x0041_", *AWKWARD]
    save(analyze(star(ids, name="=1+1")), target := tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(target)
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert {cell.number_format for cell in book["loads"]["A"][1:]} == {"@"}
    assert [row[0] for row in CalamineWorkbook.from_path(target).get_sheet_by_name("loads").to_python()[1:]] == ids


def test_a_table_too_long_for_a_sheet_goes_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(excel, "_MOST_ROWS", 2)
    save(analyze(star(list("abcde"))), target := tmp_path / "a.xlsx", table="loads")
    _summary, *sheets = openpyxl.load_workbook(target)
    assert {sheet.title: [cell.value for cell in sheet["A"][1:]] for sheet in sheets} == {
        "loads": ["a", "b"],
        "loads 2": ["c", "d"],
        "loads 3": ["e"],
    }


def test_the_same_result_gives_the_same_bytes(tmp_path):
    first, second = tmp_path / "a.xlsx", tmp_path / "b.xlsx"
    save(example(), first)
    save(example(), second)
    assert first.read_bytes() == second.read_bytes()
    assert openpyxl.load_workbook(first).properties.created.year == 2000
