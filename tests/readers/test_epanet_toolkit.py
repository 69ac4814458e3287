"""The reader's tables against what EPANET's own toolkit reads from the same file."""

import math
from contextlib import contextmanager

import pytest
from epanet import toolkit as en

from fluidgraph_core import default_engine, load
from fluidgraph_core.model import Times
from tests.readers.support import EVERYTHING, PUBLIC_FILES, TOWN, parsed, written
from tests.support import needs_shared
from tests.toolkit import opened

FLOW_UNITS = ["CFS", "GPM", "MGD", "IMGD", "AFD", "LPS", "LPM", "MLD", "CMH", "CMD", "CMS"]
VALVE_TYPES = {en.PRV: "prv", en.PSV: "psv", en.PBV: "pbv", en.FCV: "fcv", en.TCV: "tcv", en.GPV: "gpv", en.PCV: "pcv"}


@contextmanager
def toolkit(path):
    with opened(path) as project:
        en.setflowunits(project, en.CMS)
        en.setoption(project, en.PRESS_UNITS, en.METERS)
        yield project


def numbered(project, kind):
    return range(1, en.getcount(project, kind) + 1)


def close(ours, theirs):
    return len(ours) == len(theirs) and all(
        math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12) for a, b in zip(ours, theirs, strict=True)
    )


def curve(project, index):
    points = range(1, en.getcurvelen(project, int(index)) + 1)
    return [value for point in points for value in en.getcurvevalue(project, int(index), point)]


def flat(points):
    return [value for point in points for value in point]


def assert_same_nodes(project, tables):
    nodes = {row["id"]: row for row in tables["nodes"]}
    assert len(nodes) == en.getcount(project, en.NODECOUNT)
    usual = int(en.getoption(project, en.DEMANDPATTERN))
    for i in numbered(project, en.NODECOUNT):
        row = nodes[en.getnodeid(project, i)]
        assert close([row.get("elevation", row.get("head"))], [en.getnodevalue(project, i, en.ELEVATION)]), row
        if row["type"] == "tank":
            theirs = [en.getnodevalue(project, i, code) for code in (en.TANKLEVEL, en.MINLEVEL, en.MAXLEVEL)]
            assert [row["level"], row["min_level"], row["max_level"]] == pytest.approx(theirs), row
        elif row["type"] == "junction":
            ours = [{"flow": row.get("demand"), "pattern": row.get("pattern")}, *row.get("demands", ())]
            ours = [demand for demand in ours if demand["flow"]]
            drawn = [d for d in range(1, en.getnumdemands(project, i) + 1) if en.getbasedemand(project, i, d)]
            patterns = [en.getdemandpattern(project, i, d) or usual for d in drawn]
            assert close([demand["flow"] for demand in ours], [en.getbasedemand(project, i, d) for d in drawn]), row
            assert [d.get("pattern") for d in ours] == [en.getpatternid(project, p) if p else None for p in patterns]


def assert_same_links(project, tables, weight):
    links = {row["id"]: row for table in ("pipes", "valves", "inline_pumps") for row in tables.get(table, ())}
    assert len(links) == en.getcount(project, en.LINKCOUNT)
    for k in numbered(project, en.LINKCOUNT):
        row, kind = links[en.getlinkid(project, k)], en.getlinktype(project, k)
        codes = (en.INITSTATUS, en.DIAMETER, en.MINORLOSS, en.LENGTH, en.ROUGHNESS, en.INITSETTING)
        status, diameter, minor_loss, length, friction, setting = (en.getlinkvalue(project, k, c) for c in codes)
        assert [row["from"], row["to"]] == [en.getnodeid(project, i) for i in en.getlinknodes(project, k)]
        assert (row.get("state") == "closed") == (status == 0), row
        assert (row.get("type"), row.get("check_valve", False)) == (VALVE_TYPES.get(kind), kind == en.CVPIPE)
        if kind == en.PUMP:
            assert not status or row.get("speed", 1) == setting, row
            assert "power" in row or close(flat(row["curve"]), curve(project, en.getheadcurveindex(project, k))), row
            continue
        assert close([row["diameter"] * 1000, row.get("minor_loss", 0)], [diameter, minor_loss]), row
        if "length" in row:
            coefficient = row.get("hazen_williams") or row.get("manning") or row["roughness"] * 1000
            assert close([row["length"], coefficient], [length, friction]), row
        elif kind == en.GPV:
            assert close(flat(row["curve"]), curve(project, en.getlinkvalue(project, k, en.GPV_CURVE))), row
        else:
            assert close([row["setting"] / (weight if kind in (en.PRV, en.PSV, en.PBV) else 1)], [setting]), row
            assert row.get("regulating", True) == (status != 1), row


def assert_same_schedule(project, tables, weight):
    assert len(tables.get("controls", ())) == en.getcount(project, en.CONTROLCOUNT)
    for index, row in enumerate(tables.get("controls", ()), 1):
        kind, link, _, node, limit = en.getcontrol(project, index)
        key, value = list(row.items())[-1]
        ending = {en.LOWLEVEL: "_below", en.HILEVEL: "_above", en.TIMER: "time", en.TIMEOFDAY: "clock_time"}[kind]
        assert key.endswith(ending)
        assert row["link"] == en.getlinkid(project, link)
        assert row.get("node") == (en.getnodeid(project, node) if node else None)
        if node:
            assert value / (weight if key.startswith("pressure") else 1) == pytest.approx(limit), row
        else:
            assert value - limit in (0, 1), row  # EPANET 2.3.5 cuts off a fraction of a second where we round
    for row in tables.get("patterns", ()):
        index = en.getpatternindex(project, row["id"])
        periods = range(1, en.getpatternlen(project, index) + 1)
        assert row["factors"] == [en.getpatternvalue(project, index, period) for period in periods]
    times = Times(**tables.get("times", {}))
    step = min(times.hydraulic_step, times.pattern_step, times.report_step)
    ours = [times.duration or 0, step, times.report_step, times.pattern_step, times.pattern_start, times.clock_start]
    codes = (en.DURATION, en.HYDSTEP, en.REPORTSTEP, en.PATTERNSTEP, en.PATTERNSTART, en.STARTTIME)
    assert ours == [en.gettimeparam(project, code) for code in codes]
    rules = [
        [len(r["when"]), len(r["then"]), len(r.get("else", ())), r.get("priority", 0)] for r in tables.get("rules", ())
    ]
    assert rules == [en.getrule(project, index) for index in numbered(project, en.RULECOUNT)]


def assert_read_alike(path):
    tables = default_engine().read(path).tables
    with toolkit(path) as project:
        weight = 9806.65 * en.getoption(project, en.SP_GRAVITY)
        assert tables["fluid"]["density"] * 9.80665 == pytest.approx(weight)
        assert_same_nodes(project, tables)
        assert_same_links(project, tables, weight)
        assert_same_schedule(project, tables, weight)


def test_town():
    assert_read_alike(TOWN)


@pytest.mark.parametrize("flow_unit", FLOW_UNITS)
@pytest.mark.parametrize("pressure_unit", ["", "PSI", "KPA", "BAR", "METERS", "FEET"])
def test_every_element_in_every_unit(tmp_path, flow_unit, pressure_unit):
    text = EVERYTHING.replace("UNITS LPS", f"UNITS {flow_unit}\n PRESSURE {pressure_unit}")
    assert_read_alike(written(tmp_path, text, "network.inp"))


@needs_shared
@pytest.mark.parametrize("path", PUBLIC_FILES, ids=lambda path: path.stem)
def test_public_files(path):
    if path.stem in ("goyang_legacy_pump", "latin1_ids", "bom_hides_options"):  # EPANET 2.3 misreads these
        assert load(path).links
    else:
        assert_read_alike(path)


@pytest.mark.parametrize(("unit", "diameter"), [("LPS", 300), ("GPM", 12)])
@pytest.mark.parametrize("outflow", ["[EMITTERS]\n J 0.8", "[LEAKAGE]\n P 20 0", "[LEAKAGE]\n P 0 0.5"])
def test_pressure_dependent_outflows_are_epanets(tmp_path, unit, diameter, outflow):
    text = f"[JUNCTIONS]\n J 0\n[RESERVOIRS]\n R 60\n[PIPES]\n P R J 500 {diameter} 130\n{outflow}\n"
    text += f"[OPTIONS]\n UNITS {unit}\n PRESSURE KPA\n SPECIFIC GRAVITY 0.9\n EMITTER EXPONENT 0.7\n ACCURACY 1e-5\n"
    with toolkit(written(tmp_path, text, "network.inp")) as project:
        en.openH(project)
        en.initH(project, en.NOSAVE)
        en.runH(project)
        head, flow = en.getnodevalue(project, 1, en.HEAD), en.getlinkvalue(project, 1, en.FLOW)
    tables = parsed(text).tables
    pipe, emitter = tables["pipes"][0], tables["nodes"][0].get("emitter", 0)
    area = pipe.get("leak_area", 0) + pipe.get("leak_expansion", 0) * head
    ours = emitter * (head * 900 * 9.80665) ** 0.7 + 0.6 * area * math.sqrt(2 * 32.2 * 0.3048 * head)
    assert ours == pytest.approx(flow, rel=1e-4)
