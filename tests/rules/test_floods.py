import pytest

from fluidgraph_core import load_data, load_text
from fluidgraph_core.suggestions import Names
from fluidgraph_core.testing import codes
from tests.rules.support import refusal, tables


def with_pipes(count, **values):
    data = tables()
    data["nodes"] += [{"id": f"N{n}", "type": "junction"} for n in range(count)]
    data["pipes"] += [data["pipes"][0] | {"id": f"A{n}", "to": f"N{n}"} | values for n in range(count)]
    return data


@pytest.mark.parametrize(("count", "omitted", "exact"), [(21, None, None), (50, 30, True), (1500, 1000, False)])
def test_a_flood_is_counted(count, omitted, exact):
    found = refusal(load_data, with_pipes(count, diameter=-1))
    assert [d.location for d in found] == [f"[[pipes]][{n}].diameter" for n in range(1, 22)]
    assert (found[-1].context.get("omitted"), found[-1].context.get("count_is_exact")) == (omitted, exact)


def test_a_flood_does_not_hide_another_fault_of_its_code():
    data = with_pipes(300, diameter=-1)
    data["valves"][0]["resistance"] = -1
    assert refusal(load_data, data)[-1].location == "[[valves]][0].resistance"


def test_what_the_reader_reports_is_not_said_twice():
    pipes = "".join(f"p{n} r a 1,5 100 100\n" for n in range(50))
    found = refusal(load_text, f"[JUNCTIONS]\na 0 1\n[RESERVOIRS]\nr 9\n[PIPES]\n{pipes}", "inp")
    assert (codes(found), found[-1].context["omitted"]) == (["syntax_error"] * 21, 30)


def test_a_big_file_lists_only_the_nearest_nodes():
    data = with_pipes(2000)
    data["valves"][0]["from"] = "M1234"
    [found] = refusal(load_data, data)
    available = found.context["available_nodes"]
    assert found.suggestion == "Did you mean 'N1234'?"
    assert "N1234" in available and available == sorted(available) and len(available) <= 8


@pytest.mark.parametrize("typed", ["mill-road", "Xill-Road", "Mil-Road", "Mlil-Road", "Mill-Roadway", "Ｍill-Road"])
def test_a_slip_is_found_among_many_names(typed):
    assert Names([*(f"J-{n}" for n in range(2000)), "Mill-Road"]).nearest(typed)[0] == "Mill-Road"


def test_a_long_line_of_scenarios_needs_no_recursion():
    data = tables()
    data["scenarios"] = [{"id": f"s{n}", "extends": f"s{n + 1}", "set": {"J1": {"x": n}}} for n in range(3000)]
    data["scenarios"][-1]["extends"] = "s0"
    assert codes(refusal(load_data, data)) == ["extends_cycle"]
