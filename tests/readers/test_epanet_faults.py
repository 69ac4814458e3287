"""Each mistake in an .inp file gets one located error, through the reader and the rules together."""

import pytest

from fluidgraph_core import InputError, load_text
from tests.readers.support import EVERYTHING, VILLAGE, errors_of, under_caret

MISTAKES = [
    (" b 12 3", " b 12,5 3", "syntax_error", "12,5", "decimal comma"),
    (" b 12 3", " b 1_2 3", "syntax_error", "1_2", "plain number"),
    ("AT TIME 2:30", "AT TIME 1_0", "syntax_error", "1_0", "6:30"),
    (" b 12 3", " b nan 3", "syntax_error", "nan", "plain number"),
    (" c 11 -0.5", " c 11 −0.5", "syntax_error", "−0.5", "dash"),
    ("300 100 110 2", "300", "invalid_numeric_range", "", "no value is assumed"),
    ("300 100 110 2", "300 100mm 110", "syntax_error", "100mm", "plain number"),
    ("300 100 110 2", "300 -100 110", "invalid_numeric_range", "-100", ""),
    ("3 b c 300 100 110 2", "3 b", "syntax_error", "", "Complete the row"),
    ("3 b c", "3 b cc", "unknown_endpoint", "cc", ""),
    ("0 CLOSED", "0 SHUT", "syntax_error", "SHUT", "OPEN, CLOSED"),
    ("70 3 1 6 12 0 shape YES", "70 3 1", "invalid_numeric_range", "", ""),
    ("HEAD one", "HEAD onee", "unknown_reference", "onee", "'one'"),
    ("HEAD one SPEED 0.9", "", "syntax_error", "", ""),
    ("HEAD one", "CURVE one", "syntax_error", "CURVE", "HEAD"),
    ("one 20 30", "one 20 3O", "syntax_error", "3O", ""),
    ("PSV 15", "XYZ 15", "syntax_error", "XYZ", "PRV"),
    ("PRV 20 1", "XYZ 20 1", "syntax_error", "XYZ", "PRV"),
    ("PSV 15", "PSV", "invalid_numeric_range", "", ""),
    ("day 1.3", "day x", "syntax_error", "x", ""),
    (" b 2\n", " bb 2\n", "unknown_reference", "bb", "'b'"),
    (" b 2\n", " b two\n", "syntax_error", "two", ""),
    (" b 2\n", " b 2 night\n", "unknown_reference", "night", ""),
    (" d 0.4", " d -0.4", "invalid_numeric_range", "-0.4", ""),
    ("tcv OPEN", "tcv ACTIVE", "syntax_error", "ACTIVE", "OPEN"),
    ("tcv OPEN", "2 CLOSED", "syntax_error", "2", "CV"),
    ("AT TIME 2:30", "AT TIME soon", "syntax_error", "soon", "6:30"),
    ("tower BELOW 2", "tower UNDER 2", "syntax_error", "UNDER", "BELOW"),
    ("tower BELOW 2", "tower BELOW", "invalid_numeric_range", "", ""),
    ("LINK fcv 3", "LINK fcv 3,5", "syntax_error", "3,5", "decimal comma"),
    ("6 AM", "16 AM", "syntax_error", "16", ""),
    ("[JUNCTIONS]", "[JUNCTION]", "unknown_table", "[JUNCTION]", "JUNCTIONS"),
    ("[JUNCTIONS]", "［ＪＵＮＣＴＩＯＮＳ］", "unknown_table", "［", "full-width"),
    ("[JUNCTIONS]", "[NODES]", "unknown_table", "[NODES]", ""),
    ("[PIPES]", "```\n[PIPES]", "syntax_error", "```", "code fence"),
    ("UNITS LPS", "UNITS LITRES", "syntax_error", "LITRES", "LPS"),
    ("UNITS LPS", "UNITS LPS\n HEADLOS H-W\n UNTIS LPS", "unknown_key", "UNTIS", "UNITS"),
    ("UNITS LPS", "UNITS=LPS", "syntax_error", "UNITS=", "spaces or tabs"),
    ("3 b c 300 100 110 2", "3 b c 300 100 110 2\n 5,b,c,300,100,110", "syntax_error", "", "spaces or tabs"),
    ("tcv OPEN", "1 4 SHUT", "syntax_error", "SHUT", "OPEN"),
    ("GRAVITY 0.95", "GRAVITY 0", "invalid_numeric_range", "0", "greater than 0"),
]


@pytest.mark.parametrize(("sound", "broken", "code", "pointed_at", "advice"), MISTAKES, ids=[m[1] for m in MISTAKES])
def test_one_mistake_gives_one_error(sound, broken, code, pointed_at, advice):
    [error] = errors_of(load_text, EVERYTHING.replace(sound, broken), "inp")
    assert error.code == code
    assert under_caret(error).startswith(pointed_at) if pointed_at else not under_caret(error)
    assert advice in error.suggestion


def test_one_run_reports_every_mistake_in_file_order():
    text = VILLAGE.replace("10 4", "1O 4").replace("800 150 120", "800").replace("hub mill", "hub mil") + " SPEED 3\n"
    assert [(error.line, error.code) for error in errors_of(load_text, text, "inp")] == [
        (2, "syntax_error"),
        (7, "invalid_numeric_range"),
        (8, "unknown_endpoint"),
        (11, "unknown_key"),
    ]


def test_a_text_without_sections_is_refused():
    [error] = errors_of(load_text, "id,from,to\n1,a,b\n", "inp")
    assert "[JUNCTIONS]" in error.message


def test_toml_read_as_epanet_is_refused_once():
    with pytest.raises(InputError) as refused:
        load_text('[network]\nname = "x"\n[[nodes]]\nid = "a"\n[[pipes]]\nid = "b"\n', "inp")
    [error] = refused.value.diagnostics
    assert (error.code, error.suggestion) == ("unreadable_file", "Give its name the ending .toml.")


def test_a_whole_table_of_rows_is_spelt_as_its_header():
    with pytest.raises(InputError) as refused:
        load_text("[JUNCTIONS]\na 0 1\nb 0 1\n[PIPES]\np a b 10 100 100\n", "inp")
    assert [(d.code, d.location) for d in refused.value.diagnostics if d.severity == "error"] == [
        ("no_source", "[[nodes]]")
    ]
