import json
import sqlite3
import struct
import warnings
from contextlib import closing

import numpy as np
import pyogrio
import pytest
from pyogrio import raw
from pytest import approx

from fluidgraph_core import InputError, analyze, load
from fluidgraph_plugins.writers import save
from tests.reports.support import EXAMPLE, run
from tests.writers.support import STREET, by_id, features


def written(street, name, *arguments, command="analyze"):
    target = street.with_name(name)
    outcome = run(command, street, "--min-pressure", "20 m", "-o", target, *arguments)
    assert outcome.exit_code == 0, outcome.output
    return target


def test_a_geopackage_has_links_and_nodes_in_their_system(street):
    target = written(street, "a.gpkg", "--crs", "EPSG:27700", "--fail", "P3")
    assert pyogrio.list_layers(target).tolist() == [["links", "LineString"], ["nodes", "Point"], ["summary", None]]
    assert {pyogrio.read_info(target, layer)["crs"] for layer in ("links", "nodes")} == {"EPSG:27700"}
    links, nodes = by_id(features(target, "links"), "link"), by_id(features(target, "nodes"), "node")
    assert links["=SUM(A1)"]["points"] == [(530368, 179644), (530368, 179744), (530468, 179744)]
    assert [links["1"][key] for key in ("flow (L/s)", "length (m)", "diameter (mm)", "tag")] == [3, 100, 200, "iron"]
    assert (links["P3"]["state"], links["P3"]["flow (L/s)"]) == ("failed", None)
    assert (nodes["1-2"]["status"], nodes["1-2"]["pressure (kPa)"]) == ("UNREACHABLE", None)
    assert (nodes["007"]["points"], nodes["007"]["elevation (m)"]) == ([(530468, 179744)], 12)
    assert (nodes["R"]["status"], nodes["R"]["supply (L/s)"]) == (None, 3)
    with closing(sqlite3.connect(target)) as database:
        summary = dict(database.execute("select text, topic from summary"))
    assert summary["Pass mark: 196.13 kPa."] == "Assumptions"


def test_geojson_is_in_degrees_where_a_system_is_given(street):
    target = written(street, "a.geojson", "--crs", "EPSG:27700")
    collection = json.loads(target.read_text("utf-8"))
    [source] = [each for each in collection["features"] if each["properties"]["id"] == "R"]
    assert source["geometry"] == {"type": "Point", "coordinates": approx([-0.1246, 51.5007], abs=1e-4)}
    assert ("crs" in collection, collection["conclusion"]) == (False, "Every load is served (3 of 3).")
    assert [(row["kind"], row["id"]) for row in features(target)].count(("link", "1")) == 1
    assert len(collection["features"]) == 7


def test_a_system_is_never_guessed(street):
    outcome = run("analyze", street, "--format", "geojson")
    assert json.loads(outcome.stdout)["features"][0]["geometry"]["coordinates"][0] == [530268, 179644]
    assert "--crs" in outcome.stderr
    assert pyogrio.read_info(written(street, "a.gpkg"), "links")["crs"] is None


@pytest.mark.parametrize("suffix", [".gpkg", ".geojson"])
@pytest.mark.parametrize(
    ("crs", "code"),
    [("EPSG:1", "unknown_crs"), ("UTM", "unknown_crs"), ("EPSG:5701", "unknown_crs"), ("EPSG:4326", "wrong_crs")],
)
def test_a_system_that_cannot_be_right_is_refused(street, suffix, crs, code):
    outcome = run("analyze", street, "-o", street.with_suffix(suffix), "--crs", crs)
    assert (outcome.exit_code, code in outcome.stderr, list(street.parent.iterdir())) == (1, True, [street])


def test_no_coordinates_are_refused_before_the_work(tmp_path):
    outcome = run("sweep", EXAMPLE, "--order", "2", "-o", tmp_path / "a.gpkg")
    assert (outcome.exit_code, outcome.stderr.splitlines()[0]) == (1, "error[no_coordinates]")


def test_an_element_without_coordinates_keeps_its_row(street):
    street.write_text(STREET.replace("1-2 530468 179824\n", ""))
    outcome = run("analyze", street, "-o", target := street.with_suffix(".gpkg"))
    assert "no shape: 1-2." in outcome.stderr
    assert [row["id"] for row in features(target, "links") if row["points"] is None] == ["P3"]


def test_every_scenario_has_its_features(street):
    study = street.with_suffix(".toml")
    study.write_text(
        '[network]\nimport = "street.inp"\n[[scenarios]]\nid = "a"\nset.P3.diameter = 0.05\n[[scenarios]]\nid = "b"'
    )
    rows = features(written(study, "all.gpkg", "--all"), "links")
    assert [(row["scenario_id"], row["diameter (mm)"]) for row in rows if row["id"] == "P3"] == [("a", 50), ("b", 75)]


def test_a_saved_result_gives_the_same_bytes(street):
    saved, direct = written(street, "a.json"), written(street, "a.gpkg").read_bytes()
    run("analyze", saved, "-o", target := street.with_name("a.gpkg"))
    assert target.read_bytes() == direct


def add_layer(target, name):
    point = np.array([struct.pack("<BIdd", 1, 1, 3.0, 4.0)], object)
    raw.write(target, point, [np.array([7])], ["own"], layer=name, geometry_type="Point", crs="EPSG:27700")


def test_a_geopackage_keeps_the_layers_of_others_and_loses_our_stale_ones(street):
    add_layer(target := street.with_name("mine.gpkg"), "parcels")
    written(street, "mine.gpkg", "--list-loads", "--at", "0:00", command="sweep")
    assert "affected" in pyogrio.list_layers(target)[:, 0]
    written(street, "mine.gpkg", "--fail", "P3")
    assert sorted(pyogrio.list_layers(target)[:, 0]) == ["links", "nodes", "parcels", "summary"]
    assert features(target, "parcels") == [{"own": 7, "points": [(3, 4)]}]
    assert [row["state"] for row in features(target, "links")] == ["open", "open", "failed"]


def test_a_layer_of_another_with_our_name_or_a_file_in_use_is_left_alone(street):
    add_layer(target := street.with_name("mine.gpkg"), "Nodes")
    before, outcome = target.read_bytes(), run("analyze", street, "-o", target)
    assert (outcome.exit_code, "would be lost: Nodes" in outcome.stderr, target.read_bytes()) == (1, True, before)
    with closing(sqlite3.connect(target := written(street, "open.gpkg"))) as viewer:
        viewer.execute("pragma journal_mode = wal").fetchall(), viewer.execute("select * from links").fetchall()
        assert "another program has it open" in run("analyze", street, "-o", target).stderr


@pytest.mark.parametrize("name", ["a.gpkg", "a.geojson", "a.xlsx"])
def test_a_disk_that_fills_at_the_end_leaves_the_old_file(street, name):
    resource = pytest.importorskip("resource")
    result = analyze(load(street))
    save(result, target := street.with_name(name))
    size, limits = target.stat().st_size, resource.getrlimit(resource.RLIMIT_FSIZE)
    target.write_text("old")
    for lacking in (1, 600, *range(4097, min(size, 30_000), 4096)):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size - lacking, limits[1]))
        try:
            with pytest.raises(InputError, match="unwritable_file"), warnings.catch_warnings(action="ignore"):
                save(result, target)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (target.read_bytes(), len([*street.parent.iterdir()])) == (b"old", 2)
