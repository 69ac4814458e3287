import random

import pytest

from fluidgraph_core import InputError, load
from fluidgraph_plugins.reliability import Valve, read_valves, sweep_segments
from tests.reliability.support import bridge, junction, load_node, network_of, pipe, pump, random_network, valve
from tests.support import EXAMPLES


def dual_fed(valves=("VA", "VB"), resistance=1e9):
    links = {"VA": ("VA", "A", "L"), "VB": ("VB", "B", "L")}
    return network_of(
        [pump("PA"), pump("PB"), junction("A"), junction("B"), load_node("L")],
        [pipe("FeedA", "PA", "A", resistance), pipe("FeedB", "PB", "B", resistance)]
        + [pipe(*link) for id, link in links.items() if id not in valves],
        [valve(*links[id]) for id in valves],
    )


def test_the_pipework_of_two_valved_feeds_is_maintainable():
    result = sweep_segments(dual_fed())
    assert (result.pipework_maintainable, result.obstacles) == (True, [])
    assert [(case.nodes, case.valves, case.load_only) for case in result.cases] == [
        (("L",), (Valve("VA"), Valve("VB")), True),
        (("PA", "A"), (Valve("VA"),), False),
        (("PB", "B"), (Valve("VB"),), False),
    ]


def test_work_on_a_valve_takes_the_segments_on_both_sides():
    network = network_of(
        [pump("PA"), pump("PB"), junction("A"), junction("B"), load_node("L")],
        valves=[valve(a + b, a, b) for a, b in [("PA", "A"), ("A", "L"), ("PB", "B"), ("B", "L")]],
    )
    heard = []
    result = sweep_segments(network, progress=lambda done, total: heard.append(done))
    assert (result.concurrently_maintainable, result.valve_obstacles) == (False, (Valve("AL"), Valve("BL")))
    assert "the pipework can be worked on, but not every valve." in result.render("markdown")
    assert heard == sorted(heard)
    assert sweep_segments(dual_fed(valves=["VA"])).to_dict()["valve_obstacles"] is None


def test_a_missing_valve_takes_the_load_out_with_its_feed():
    result = sweep_segments(dual_fed(valves=["VA"]))
    (obstacle,) = result.obstacles
    assert (obstacle.links, obstacle.loads.unreachable) == (("FeedB", "VB"), ("L",))
    assert result.to_dict()["concurrently_maintainable"] is False
    assert "Close VA to work on PB, FeedB, VB." in result.render("markdown")


def test_one_feed_that_is_too_thin_is_an_obstacle():
    result = sweep_segments(dual_fed(resistance=1e11))
    assert [case.loads.low_pressure for case in result.obstacles] == [("L",), ("L",)]
    assert result.concurrently_maintainable is False


def test_an_unsolved_shutdown_leaves_the_verdict_open():
    valves = [(link.id, end) for link in bridge().links for end in (link.start, link.end)]
    result = sweep_segments(bridge(), valves=valves, solver="tree")
    assert (result.cases[0].supported, result.cases[0].loads, result.harmful) == (False, None, True)


def two_zones(**tables):
    nodes = [pump("PA"), load_node("A"), load_node("B", 0.004), pump("PB")]
    pipes = [pipe("FeedA", "PA", "A"), pipe("FeedB", "PB", "B")]
    return network_of(nodes, pipes, [valve("Tie", "A", "B", state="closed")], **tables)


@pytest.mark.parametrize("valves", [None, [("FeedA", "PA")], [("FeedA", "PA"), ("Tie", "A")]])
def test_a_shut_link_parts_segments_and_is_not_among_the_valves_to_close(valves):
    cases = sweep_segments(two_zones(), valves=valves).cases
    assert [case.loads.unreachable for case in cases if case.links] == [("B",), ("A",)]
    assert all(valve.link != "Tie" for case in cases for valve in case.valves)


def test_a_shut_link_that_can_open_is_no_boundary_of_itself():
    network = two_zones(controls=[{"link": "Tie", "state": "open", "node": "A", "pressure_below": 1e5}])
    assert [case.valves for case in sweep_segments(network).cases] == [(Valve("Tie"),)] * 2
    assert sweep_segments(network, valves=[("FeedA", "PA")]).cases[0].loads.unreachable == ("A", "B")


def test_no_valves_at_all():
    result = sweep_segments(bridge())
    assert (len(result.cases), result.warnings[0].code) == (1, "no_isolation_valves")


def test_control_valves_do_not_pass_for_a_register():
    warning = sweep_segments(load(EXAMPLES / "town.inp", at=0)).warnings[0]
    assert warning.code == "no_isolation_valves" and "only control valves" in warning.message


@pytest.mark.parametrize("seed", range(4))
def test_segments_agree_with_wntr(seed, tmp_path):
    import networkx
    import pandas
    from wntr.metrics import valve_segments

    network, draw = random_network(seed, loads=25, chords=10), random.Random(seed)
    seats = [(link.id, end) for link in network.links for end in (link.start, link.end)]
    layer = pandas.DataFrame(draw.sample(seats, 10 + 15 * seed), columns=["link", "node"])
    layer.to_csv(tmp_path / "valves.csv")
    nodes, links, _sizes = valve_segments(
        networkx.MultiDiGraph((k.start, k.end, k.id, {}) for k in network.links), layer
    )
    labels = {**nodes, **links}
    result = sweep_segments(network, valves=tmp_path / "valves.csv")
    assert read_valves(network, layer) == read_valves(network, tmp_path / "valves.csv")
    assert {frozenset(case.nodes + case.links) for case in result.cases} == {
        frozenset(id for id in labels if labels[id] == label) for label in labels.values()
    }
    for case in result.cases:
        inside = case.nodes + case.links
        bounding = {(link, node) for link, node in layer.values if (link in inside) != (node in inside)}
        assert {(valve.link, valve.node) for valve in case.valves} == bounding


@pytest.mark.parametrize(
    "text",
    [
        "link,node\na,U\nd,T\n",
        ",link,node\n0,a,U\n1,d,T",
        "\ufeffNode;Link;\r\nU;a;\r\n;;\r\nT;d;\r\n",
        'Valve survey\n\n"link"\t"node"\n a \tU\n\n# checked\nd\t"T"\n',
        "sep=;\rlink;node\ra;U\rd;T\r",
    ],
)
def test_valve_lists_as_people_save_them(text, tmp_path):
    (tmp_path / "valves.csv").write_bytes(text.encode())
    assert read_valves(bridge(), tmp_path / "valves.csv") == [Valve("a", "U"), Valve("d", "T")]


def test_every_faulty_row_is_reported_with_its_line(tmp_path):
    (tmp_path / "valves.csv").write_text("link,node\naa,U\na,T\nb\nc,U\n")
    with pytest.raises(InputError) as refusal:
        read_valves(bridge(), tmp_path / "valves.csv")
    assert [(fault.line, fault.code, fault.suggestion) for fault in refusal.value.diagnostics] == [
        (2, "unknown_target", "Did you mean 'a'?"),
        (3, "unknown_endpoint", "That link joins 'S' and 'U'."),
        (4, "invalid_valve_list", "Fill in both, or remove the row."),
    ]


def test_garbage_is_read_or_refused_and_never_crashes(tmp_path):
    draw, network, outcomes = random.Random(0), bridge(), set()
    pieces = [b"link,node\n", b"a,U\n", b",", b'"', b"\n", b"\r", b"\0", b"\xff", b";", b"# ", b"T"]
    for _ in range(300):
        (tmp_path / "valves.csv").write_bytes(b"link,node\n" + b"".join(draw.choices(pieces, k=draw.randrange(7))))
        try:
            outcomes.update(read_valves(network, tmp_path / "valves.csv"))
        except InputError as refusal:
            outcomes.add(type(refusal))
    assert outcomes == {Valve("a", "U"), InputError}


@pytest.mark.parametrize(("pipes", "shown"), [(5, True), (60, False)])
def test_the_command_for_the_worst_segment_is_left_out_where_it_would_fill_the_page(pipes, shown):
    ids = ["P", *(f"J{n}" for n in range(pipes))]
    network = network_of(
        [pump("P"), *map(junction, ids[1:]), load_node("L")],
        [pipe(f"Pipe{n}", ids[n], ids[n + 1], 1e6) for n in range(pipes)],
        [valve("V", ids[-1], "L")],
    )
    assert ("fluidgraph analyze" in sweep_segments(network).render()) is shown


@pytest.mark.parametrize("header", ["valve,pipe,junction", "Valve ID,Link ID,Node ID", "Valve No.;LINK;Node"])
def test_valve_lists_are_read_as_data_tables_are(header, tmp_path):
    (tmp_path / "valves.csv").write_text(f"{header}\n" + "V1,A,u".replace(",", ";" if ";" in header else ","))
    assert read_valves(bridge(), tmp_path / "valves.csv") == [Valve("a", "U", "V1")]
