"""The jobs that people do with a page, in Chromium and in Firefox. No page may mislead them."""

import re
import shutil
import subprocess
from functools import cache
from importlib.metadata import version

import pytest

from fluidgraph_core import Scenario, analyze, load, speaking
from fluidgraph_plugins.audit import audit
from fluidgraph_plugins.clock import duration_text
from fluidgraph_plugins.reliability import (
    compare_options,
    fire_flow,
    invest,
    isolate,
    reliability,
    respond,
    risk,
    sweep,
    sweep_segments,
)
from fluidgraph_plugins.simulation import simulate
from tests.html.firefox import started
from tests.html.kinds import KINDS, TOWN, VALVES
from tests.html.networks import row_of_loads
from tests.html.readers import ChromiumReader, FirefoxReader
from tests.support import EXAMPLES

HALL = EXAMPLES / "data_hall.toml"
HARM = ("harm0", "harm1", "harm2", "harm3")
WEAK = Scenario(id="weak", set={"H5": {"min_pressure": "60 m"}})
NARROW = Scenario(id="narrow", set={"HarbourMain": {"diameter": "80 mm"}})
TWINS = "[RESERVOIRS]\n60 200\n[JUNCTIONS]\n10 0 100\n[PIPES]\n60 60 10 1000 12 100\n"


def _with_streets(folder):
    heading, *rows = VALVES.read_text().split()
    (file := folder / "valves.csv").write_text("\n".join([f"{heading},street", *(f"{row},Mill Lane" for row in rows)]))
    return file


def _twins(folder, **options):
    (file := folder / "twins.inp").write_text(TWINS)
    return load(file, **options)


RESULTS = {kind: lambda town, folder, make=make: make(town) for kind, make in KINDS.items()} | {
    "partial": lambda town, folder: sweep(town, elements=["P2", "P3"], list_loads=True, start=0),
    "weak": lambda town, folder: simulate(
        load(EXAMPLES / "town.inp"), fail=["HarbourMain"], start="22:00", duration="10 h", scenario=WEAK
    ),
    "stuck": lambda town, folder: isolate(
        town, "P35", valves=_with_streets(folder), start="22:00", duration="12 h", stuck=[_first_valve(town, "P35")]
    ),
    "hall": lambda town, folder: reliability(load(HALL), order=2),
    "hall sweep": lambda town, folder: sweep(load(HALL), list_loads=True),
    "hall shutdown": lambda town, folder: isolate(load(HALL), "PumpA"),
    "hall response": lambda town, folder: respond(load(HALL), fail=["PumpA", "SV4", "SV5"], most=1),
    "hall valve": lambda town, folder: isolate(load(HALL), "SV7"),
    "hall risk": lambda town, folder: risk(load(HALL)),
    "crowded": lambda town, folder: isolate(town, "P22", valves=VALVES, start="22:00", duration="8 h"),
    "no register": lambda town, folder: sweep_segments(town, start=0),
    "risk by link": lambda town, folder: risk(town),
    "no cure": lambda town, folder: respond(town, fail=["Duty", "Assist"], start="6:00", most=1),
    "brief": lambda town, folder: sweep(town, elements=["RisingMain"], start=0, duration="1 h", list_loads=True),
    "fire programme": lambda town, folder: invest(
        town, budget=70000, goal="fire", residual="14 m", flow="12 L/s", prices=EXAMPLES / "town_prices.csv"
    ),
    "hall analysis": lambda town, folder: analyze(load(HALL)),
    "stuck elsewhere": lambda town, folder: isolate(town, "HarbourMain", valves=VALVES, start=0, stuck=["IV2"]),
    "no valves": lambda town, folder: isolate(town, "P22"),
    "no flow asked": lambda town, folder: fire_flow(town, residual="14 m", nodes=["Suction", "H5"]),
    "hall options": lambda town, folder: compare_options(sweep_segments, load(HALL), ["base", "chiller_trip"]),
    "harmful option": lambda town, folder: compare_options(
        sweep, town, ["base", Scenario(id="weak", failed=["P45"])], elements=["P2"], start=0
    ),
    "fire options": lambda town, folder: compare_options(
        fire_flow, town, ["base", "hill_link"], residual="14 m", flow="10 L/s", nodes=["H3", "H5", "Mill"]
    ),
    "narrower": lambda town, folder: compare_options(
        fire_flow, town, ["base", NARROW], residual="14 m", flow="12 L/s", nodes=["Q1", "Q5", "Mill"]
    ),
    "more flow": lambda town, folder: compare_options(
        fire_flow, town, ["base", "hill_link"], residual="14 m", flow="1 L/s", nodes=["H3", "H5"]
    ),
    "faulty": lambda town, folder: audit(town.changed({town.find("P12"): {"hazen_williams": 5.0}})),
    "long": lambda town, folder: analyze(row_of_loads(230), fail=["Pipe1"]),
    "twins": lambda town, folder: sweep(_twins(folder, min_pressure="20 psi"), list_loads=True),
}


def _first_valve(town, link):
    return isolate(town, link, valves=VALVES, start=0, duration="1 h").valves[0].name


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """A result and its page, by kind and language."""
    folder, town = tmp_path_factory.mktemp("pages"), load(TOWN)

    @cache
    def make(kind, language="en"):
        with speaking(language):
            result = RESULTS[kind](town, folder)
            page = town.engine.render(result, "html")
        (path := folder / f"{kind} {language}.html").write_text(page, encoding="utf-8")
        return result, path

    return make


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def reader(request, tmp_path_factory):
    if request.param == "chromium":
        page, errors = request.getfixturevalue("browser").new_page(viewport={"width": 1280, "height": 900}), []
        page.on("pageerror", lambda error: errors.append(error.message))
        yield ChromiumReader(page)
        assert errors == []
        return
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("firefox is not on PATH")
    with started(program, tmp_path_factory.mktemp("profile")) as firefox:
        yield FirefoxReader(firefox)


@pytest.fixture
def read(reader, made):
    return lambda kind, address="", language="en": reader.open(made(kind, language)[1], address)


def sheets(page, tmp_path):
    """The text of each printed page."""
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on PATH")
    (file := tmp_path / "printed.pdf").write_bytes(page.pdf())
    text = subprocess.check_output(["pdftotext", "-layout", file, "-"], text=True)
    return [" ".join(sheet.split()) for sheet in text.split("\f")[:-1]]


@pytest.mark.parametrize("kind", KINDS)
def test_every_page_leads_with_figures_and_speaks_plainly(read, kind):
    page = read(kind, "node=Hospital")
    assert page.text("#panel h2") == "Hospital" and "Hospital" in page.named()
    assert 2 <= page.get("document.querySelectorAll('.figures li').length") <= 4
    box = page.get("explorer.stage.getBoundingClientRect().toJSON()")
    assert box["width"] * box["height"] > 0.55 * page.get("innerWidth * innerHeight")
    assert re.fullmatch(r"[125]0+ m", page.text("#scale"))
    jargon = r"[A-Z]+_[A-Z]+|UNREACHABLE|NORMAL|\b(link|node|open):\S|\bbase\b|--[a-z]|\de-\d|kPa|\x01"
    assert re.findall(f"{jargon}|inline_pump|with As it is", page.text("h1, main")) == []
    assert page.get("all('table').every((table) => table.offsetWidth <= table.parentElement.clientWidth + 1)")


def test_a_wide_table_keeps_its_lesser_columns_until_they_are_asked_for(read):
    page = read("sweep")
    assert "Undelivered m³" in (few := page.texts("th")) and "Lowest pressure m" not in few
    page.click(".columns input")
    assert {*few, "Lowest pressure m", "Customer-hours"} <= set(page.texts("th"))
    assert "no value (null) cut off" in page.text("#details") and "0.0000" not in page.text("#details")


def test_the_legend_and_the_controls_hide_no_node_and_no_name(read):
    page = read("hall")
    page.get("(explorer.legend.style.height = '110px', 0)")
    page.click("#fit")
    key, stage = (page.get(f"all('{part}')[0].getBoundingClientRect().top") for part in ("#key", "#stage"))
    assert max(page.get("frame.nodes.map((node) => frame.place(node).y)")) < key - stage
    page.click("#zoom-in")
    assert page.get(
        "frame.labels.filter((box) => box.x < 300).every((box) => box.y + box.height <= frame.controls.at(-1).y)"
    )


def test_a_partial_sweep_says_how_many_were_not_tried(read, made):
    untried = f"not tried: {made('sweep')[0].examined - 2}."
    page = read("partial")
    assert page.get("document.getElementById('lead').className") == "warning"
    assert "No problem" not in page.text("#lead") and untried in page.text("#lead")
    assert {"Works", "Tower", "P1"} <= page.marked("not_examined") and page.marked("harmless") == {"P2", "P3"}
    for id, said in (("Works", "Its failure was not tried"), ("Hospital", untried), ("P2", untried)):
        page.click_on_map(id)
        assert said in page.text("#panel") and untried in page.text("#panel")


def test_the_list_follows_the_colouring_and_a_load_picks_out_its_failures(read, made):
    cases, page = [case for case in made("sweep")[0].cases if case.loads_harmed], read("sweep")
    page.set("#colour", "Harm after")
    soonest = sorted(cases, key=lambda case: case.earliest_harm)
    assert [*page.listed()][: len(cases)] == [case.failed[0] for case in soonest]
    assert page.listed()[soonest[-1].failed[0]] == f"{round(soonest[-1].earliest_harm / 3600, 1):g} h"
    marks = page.get("all('#panel .choice .swatch').map((each) => each.dataset.mark)")
    assert soonest[0].failed[0] in page.marked(marks[0]) and soonest[-1].failed[0] in page.marked(marks[len(cases) - 1])

    page.click_on_map("HarbourPRV")
    assert page.text("#panel h2") == "HarbourPRV" and "HarbourPRV stuck open" in page.listed()

    page.click_on_map("Hospital")
    harming = {c.failed[0] for c in cases if "Hospital" in (*c.loads.unreachable, *c.loads.low_pressure)}
    assert page.marked(*HARM) == harming < {case.failed[0] for case in cases}


def test_a_simulation_is_played_from_its_outage(read):
    page = read("weak")
    assert page.text("#clock") == "22:00" and page.get("all('#ticks .tick').length") >= 3
    lists = page.get("all('#panel h3').map((title) => [said(title), said(title.nextElementSibling)])")
    harmed, weak = (next(row for row in lists if row[0].startswith(title)) for title in ("Put out", "Out in normal"))
    assert lists.index(harmed) < lists.index(weak) and "FishMarket" in harmed[1] and "H5" in weak[1]

    page = read("simulation")
    page.click("tr.timed td:last-child", "Tower")
    assert page.text("#panel h2") == "Tower" and page.marked("emptied") == {"Tower"}
    page.click_on_map("Hospital")
    assert "In normal running" in page.text("#panel figcaption")
    dot = "document.querySelector('#panel h2 .swatch').dataset.mark"
    assert page.get(dot) == "UNREACHABLE"
    page.set("#time", "2")
    assert page.get(dot) == "NORMAL"

    before = page.text("#panel .chart")
    box = page.get("all('#panel .chart')[0].getBoundingClientRect().toJSON()")
    page.drag([(box["x"] + share * box["width"], box["y"] + box["height"] / 2) for share in (0.4, 0.45, 0.5)])
    ticks = "all('#panel .chart')[0].textContent"
    zoomed = page.get(ticks)
    page.click("#panel .zoom-out")
    assert zoomed != page.get(ticks) and before == page.text("#panel .chart")

    page.get("(window.setInterval = (tick, wait) => (window.waits = [...(window.waits ?? []), wait]).length, 0)")
    page.click("#play")
    page.set("#speed", "4")
    usual, quick = page.get("window.waits")
    assert usual == 4 * quick


def test_the_risk_page_shuts_the_segment_and_says_what_the_pipe_is(read, made):
    page = read("risk", "link=P13")
    section = isolate(load(TOWN), "P13", valves=VALVES, start=0, duration="1 h").links
    assert page.marked("shut") == set(section) and len(section) == 4
    for part in ("#panel", "#details thead"):
        assert re.search("(?s)(?=.*Length)(?=.*Diameter)(?=.*material)", page.text(part))
    page = read("risk", "case=P13")
    assert page.texts("#panel p")[0] == "cast iron · 150 mm · 235.00 m" and page.listed()["IV2"] == "on P4, next to C7"


def test_a_plant_is_drawn_as_one_and_its_cases_as_they_run(read, made):
    page = read("hall")
    assert "No problem found" in page.text("#lead") and not page.marked(*HARM) and "CRAH1" in page.marked("excused")
    assert {"ChillerA", "ChillerB", "ChillerC", "PumpC", "CRAH6"} <= page.named()
    assert re.search("Pump not running.*Chiller or boiler.*Supply.*Return", page.text("#legend"))
    sides = page.get("['SV1', 'RV1'].map((id) => [scene.sides, scene.flows].map((all) => all[ids.indexOf(id)]))")
    assert [side for side, _flow in sides] == ["supply", "return"] and all(flow for _side, flow in sides)
    assert page.get("explorer.scaleBar.hidden")
    gap = "(box, at) => Math.hypot(at.x - box.x - box.width / 2, at.y - box.y - box.height / 2)"
    symbols = "frame.visible.filter((each) => scene.symbols[each] || view.network.glyphs[each])"
    nearer = f"{symbols}.some((each) => ({gap})(box, frame.place(each)) < ({gap})(box, frame.place(box.element)))"
    assert page.get(f"frame.labels.filter((box) => {nearer}).map(({{ element }}) => ids[element])") == []

    page = read("hall", "case=PumpA+%2B+PumpB")
    coil = next(each for each in analyze(load(HALL), fail=["PumpA", "PumpB"]).loads if each.load_id == "CRAH1")
    assert page.listed()["CRAH1"] == f"gets {round(coil.useful_flow * 1e3, 2):g} L/s" != "gets 5 L/s"
    assert page.marked("started") == {"PumpC"} and "PumpC" not in page.marked("closed")


def test_a_plants_shutdown_and_response_show_the_standby_and_no_green_over_a_dry_coil(read):
    page = read("hall shutdown")
    assert page.marked("started") == {"PumpC"} and not page.marked("failed", "closed")
    assert page.marked("shut") == {"PumpA", "ChillerA"} and page.marked("to_close") == {"InletA", "OutletA"}
    page = read("hall response")
    assert page.marked("started") == {"PumpC"} and page.marked("no_water") == {"CRAH2"}
    assert page.text(".verdict-line") == "Needs attention" and "can spare" in page.text(".sentence")
    assert not read("hall sweep").marked("combined"), "no group does harm"
    assert "Least flow, at CRAH1 and 5 more" in read("hall analysis").text(".figures")


def test_a_shutdown_says_that_its_valves_are_unknown_and_which_start_each_figure_is_of(read, made):
    result, page = made("no valves")[0], read("no valves")
    assert "No isolation valves are known" in page.text(".caveat")
    assert result.safe_duration < result.first_harm / 2 and "A longer one from" in page.text(".caveat")
    day, hours = divmod(result.safety.asked.start // 3600, 24)
    labels = page.texts(".figures span")
    assert (
        labels[:2] == ["Shut at the worst start", "Planned reopening"] and result.safety.asked.start != result.run.start
    )
    assert labels[-1] == f"Longest safe outage, from day {day + 1}, {hours}:00"
    said = read("stuck elsewhere").text(".sentence")
    assert "larger" not in said and re.search("Off while it is shut: .* and 5 more. No load outside", said)
    assert "Reopen by" in read("hall shutdown").texts(".figures span")


def test_a_shutdown_promises_nothing_to_those_inside_and_names_them_on_the_map(read):
    page = read("crowded")
    assert page.texts(".figures span")[-1] == "Longest safe outage for those outside"
    assert page.marked("no_water") == {"C13", "C14"} <= page.named()
    page.hover_on_map("C14")
    assert page.text("#tooltip").startswith("C14 No water, at once, for 8 h Before any failure")


def test_a_plants_pages_agree_on_what_it_can_spare(read):
    page = read("hall valve")
    assert page.marked("no_water") == {"CRAH3"} and page.text(".verdict-line") == "Needs attention"
    assert "can spare" in page.text(".sentence") and "can spare" not in read("stuck").text("main")
    assert re.fullmatch(r"0 of \d+ Failures that interrupt service", read("hall sweep").texts(".figures li")[0])


@pytest.mark.parametrize("kind", ["no register", "risk by link"])
def test_a_study_of_repairs_leads_with_its_lack_of_valves(read, kind):
    assert "No isolation valves are known" in read(kind).text(".caveat")
    assert "No isolation valves" not in read("segments").text("main")


def test_a_response_leads_with_the_harm_that_its_plan_leaves(read, made):
    said = read("no cure").text(".caveat")
    assert f"Then {len(made('no cure')[0].plans[0].harmed)} loads are still harmed" in said and "Hospital" in said


def test_a_failure_that_is_harmless_only_while_the_tanks_last_is_not_drawn_as_harmless(read, made):
    [case], page = made("brief")[0].cases, read("brief")
    assert not case.harmful and page.marked("drains") == {"RisingMain"} and not page.marked("harmless")
    page.click_on_map("RisingMain")
    assert f"only while the tanks last: {duration_text(case.lasts_for)}." in page.text("#panel")


def test_the_worst_failures_are_named_on_the_map_with_leaders_that_pass_no_other_symbol(read, made):
    assert {case.failed[0] for case in made("sweep")[0].cases[:3]} <= read("sweep").named()
    page = read("risk")
    boxes = dict(page.get("frame.labels.map((box) => [ids[box.element], box])"))
    assert {link.link_id for link in made("risk")[0].links[:3]} <= set(boxes)
    column = page.get("frame.place(ids.indexOf('Assist')).x")
    assert abs(boxes["Assist"]["x"] + boxes["Assist"]["width"] / 2 - column) > 10, "a pump stands above and below it"


def test_risk_names_all_that_tie_and_counts_no_critical_load_where_none_is_stated(read):
    page = read("hall risk")
    assert page.text(".sentence").startswith("Renew first: CRAH1, CRAH2, CRAH3, CRAH4, CRAH5, CRAH6, which")
    assert "critical" not in page.text(".figures") and "critical" in read("risk").text(".figures")


def test_a_single_point_of_failure_is_not_said_to_be_perhaps_harmless(read):
    said = read("reliability").text(".caveat")
    assert re.search("may harm more loads than were found: [^.]*TowerMain", said) and "harmless" not in said


def test_a_programme_for_fires_names_the_hydrants_that_still_fail(read, made):
    result, said = made("fire programme")[0], read("fire programme").text("#details")
    assert f"Hydrants that then pass {', '.join(result.now_passing)}" in said
    assert f"Hydrants that still fail {', '.join(result.still_failing)}" in said


def test_options_count_what_their_own_tabs_count(read):
    page = read("hall options")
    totals = page.get("[...document.querySelector('table').rows].map((row) => [...row.cells].map(said))")
    harmful = totals[1][totals[0].index("Harmful cases")]
    page.click("#views button", "As it is")
    assert page.texts(".figures strong")[0].split()[0] == harmful == "0"


def test_options_say_whom_the_new_main_helps_and_keep_the_choice(read):
    page = read("options")
    assert "hill_link helps" in page.text("#lead") and page.texts(".figures strong")[0].startswith("-")
    assert "Loads better off" in page.text("#lead") and page.listed()["H5"].startswith("-")
    assert page.marked("new") == {"HillLink"}
    tried = [text.partition(": Tried")[0] for text in page.texts(".assumptions li") if "Tried" in text]
    assert tried == ["As it is", "hill_link"]
    page.click_on_map("HillMain")
    for option, is_new in (("As it is", False), ("hill_link", True), ("Changes", True)):
        page.click("#views button", option)
        assert page.text("#panel h2") == "HillMain" and bool(page.marked("new")) == is_new
    assert "weak: By itself" in read("harmful option").text(".caveat")
    page = read("fire options")
    assert "Hydrants better off" in page.text("#lead") and page.listed()["H5"].startswith("+")


@pytest.mark.parametrize(
    ("kind", "verdict", "figure"),
    [
        ("fire options", "hill_link helps", r"-\d Change: Hydrants that fail"),
        ("narrower", "narrow makes it worse", r"\+\d Change: Hydrants that fail"),
        ("more flow", "hill_link helps", r"\+[\d.]+ L/s Change: Least available flow"),
    ],
)
def test_an_option_helps_where_fewer_hydrants_fail_or_else_they_give_more(read, kind, verdict, figure):
    page = read(kind)
    assert page.text(".verdict-line") == verdict and re.fullmatch(figure, page.texts(".figures li")[0])
    assert page.marked("new") == {"HarbourMain" if kind == "narrower" else "HillLink"}
    assert not re.search(r"\bbase\b", page.text("main"))


def test_a_crew_keeps_its_plan_and_can_work_from_the_print(read, made, tmp_path):
    result, page = made("stuck")[0], read("stuck")
    valves, stuck = {valve.name for valve in result.valves}, result.stuck[0].name
    assert stuck in page.text("h1") and stuck in page.text(".sentence")
    assert page.texts(".figures li")[:2] == ["day 1, 22:00 Shut at", "day 2, 10:00 Planned reopening"]
    for id in (min(valves), "P2", None):
        page.click_on_map(id)
        assert page.marked("to_close") == valves and page.marked("stuck") == {stuck}
        assert page.marked("shut") == set(result.links) and {"P35", stuck, *valves} <= page.named()
    assert page.listed()[min(valves)] == "Mill Lane"
    dry = {load.load_id for load in result.loads if load.first_dry is not None}
    low = {load.load_id for load in result.harmed_outside} - dry
    assert dry and low and page.marked("no_water") == dry and page.marked("LOW_PRESSURE") == low
    assert set(page.texts("[aria-label*='but not dry'] td:first-child")) == low
    assert {"Customers", "Critical"} <= set(page.texts("[aria-label*='but not dry'] th"))

    printed = sheets(page, tmp_path)
    for sheet in printed:
        assert all(word in sheet for word in ("Shutdown of P35", "town_plan.toml", "Printed", version("fluidgraph")))
    assert len(printed) > 1 and all(word in " ".join(printed) for word in ("Mill Lane", *valves, *dry, *low))

    page = read("isolation")
    assert page.get("all('#details .band-label, #details .mark-label').map((each) => each.textContent)") == [
        "Shut",
        "Best hour",
    ]


def test_a_response_draws_the_plan_that_is_chosen(read):
    page = read("respond")
    assert page.marked("to_open") == {"HarbourTie"} and {"HarbourTie", "HarbourMain"} <= page.named()
    band, mark = (page.get(f"all('.{kind}-label')[0].getBoundingClientRect().toJSON()") for kind in ("band", "mark"))
    assert mark["bottom"] < band["top"], "the action comes so early that both would stand in one place"
    page.click("#panel .choice", "If nobody acts")
    page.click_on_map("FishMarket")
    assert not page.marked("to_open") and page.text("#panel .answer") == "No water, at once, for 8 h"


def test_findings_and_projects_lead_to_their_place(read, made):
    finding, page = made("faulty")[0].findings[0], read("faulty")
    page.click("#panel .choice")
    assert page.text("#panel .answer") in page.text(".sentence") and finding.context["elements"][0] in page.named()
    page = read("invest")
    assert [*page.listed()] == [project.name for project in made("invest")[0].programme]
    assert "RisingMain" in page.marked("new")


def test_lists_and_printouts_hold_every_failing_row(read, tmp_path):
    page = read("long")
    assert len(page.listed()) == len(page.texts("[aria-label=Loads] tbody tr")) == 230
    assert "no value (null) cut off" in page.text("[aria-label=Loads] tbody tr:first-child")
    assert set(page.listed().values()) == {"no value (null), cut off"}
    assert " ".join(sheets(page, tmp_path)).count("Cut off no value") >= 230


def test_a_hydrant_shows_what_limits_it(read, made):
    hydrants = made("fire flow")[0].hydrants
    limited = next(each for each in hydrants if each.limited_by not in (None, each.node_id) and not each.passes)
    page = read("fire flow")
    assert (
        page.texts(".figures li")[0] == f"{sum(not h.passes for h in hydrants)} of {len(hydrants)} Hydrants that fail"
    )
    page.click_on_map(limited.node_id)
    assert page.texts("#panel .answer") == ["Fails"]
    assert page.get("scene.rings.referred.map((each) => ids[each])") == [limited.limited_by]
    assert limited.limited_by in page.named()
    assert read("no flow asked").marked("short_dot") == {"Suction"}, "it can give nothing"


def test_a_page_opens_in_the_units_of_its_input_and_switches_them(read, made):
    page = read("twins", "node=10")
    assert "20 psi" in page.text("main") and "gpm" in page.text("main")
    assert {"link 60", "node 60"} == set(page.listed()) and not re.search("kPa|L/s|link:", page.text("main"))
    page.set("#pressure-unit", "kPa")
    page.set("#flow-unit", "L/s")
    [own] = made("twins")[0].base.loads
    assert f"Pressure {own.pressure / 1e3:.2f} kPa" in page.text("#panel") and page.text("#panel h2") == "10"
    assert not re.search(r"psi|gpm|\bft\b", page.text("main")) and "pressure=kPa" in page.get("location.hash")


def test_a_chinese_page_has_no_english_in_its_tables(read, made):
    for kind in ("simulation", "isolation"):
        page = read(kind, language="zh")
        english = set(re.findall(r"[A-Za-z]{3,}", page.text("#details, #lead")))
        assert english - set(re.findall(r"[A-Za-z]+", " ".join(page.get("ids")))) <= {"null", "min"}


def test_the_address_can_be_copied_and_an_unknown_one_says_so(read):
    page = read("analysis", "node=Nowhere")
    assert "does not have: Nowhere" in page.text("#notice")
    page.click_on_map("Mill")
    assert page.text("#notice") == ""
    page.get("(navigator.clipboard.writeText = async (text) => (window.copied = text), 0)")
    page.click("#copy")
    assert page.get("window.copied").endswith("node=Mill") and page.text("#notice") == "Copied."
