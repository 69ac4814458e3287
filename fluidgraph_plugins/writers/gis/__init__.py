"""GeoJSON and GeoPackage: links as lines and nodes as points, with the result's columns as their attributes."""

import json
from pathlib import Path
from typing import Any

from fluidgraph_core import Network, RenderOptions, Writer
from fluidgraph_core.language import _
from fluidgraph_plugins.extras import require
from fluidgraph_plugins.reporting import Column, Table, report_of
from fluidgraph_plugins.reporting.joining import joinable
from fluidgraph_plugins.writers.gis.coordinates import WGS_84, require_coordinates, system_named
from fluidgraph_plugins.writers.gis.gdal import write_layer
from fluidgraph_plugins.writers.gis.layers import layers_of, merged, tables_off_the_map


def _check(network: Network | None, options: RenderOptions) -> None:
    require("gis", "pyogrio", "pyproj")
    if network:
        require_coordinates(network.nodes)
    if options.crs:
        system_named(options.crs)


def _write_geojson(result: Any, path: Path, options: RenderOptions) -> None:
    report = report_of(result, options)
    features = merged(*layers_of(report, options, in_degrees=True))
    about = {"conclusion": report.conclusion, "assumptions": report.assumptions, "warnings": report.worded_warnings}
    # Eight decimals of a degree are a millimetre. Other coordinates stay as the file gives them.
    standard = {"RFC7946": "YES", "COORDINATE_PRECISION": "8"} if options.crs else {}
    write_layer(
        path,
        features,
        report.display,
        driver="GeoJSON",
        layer=path.stem,
        geometry_type="Unknown",
        crs=options.crs and WGS_84,
        layer_options={"DESCRIPTION": report.title, "FOREIGN_MEMBERS_COLLECTION": json.dumps(about), **standard},
    )


def _write_geopackage(result: Any, path: Path, options: RenderOptions) -> None:
    report = report_of(result, options)
    links, nodes = layers_of(report, options, in_degrees=False)
    crs = options.crs and system_named(options.crs).to_wkt()
    summary = Table([Column("topic", _("Topic")), Column("text", _("Text"), "prose")], report.summary)
    tables = {name: joinable(report, name) for name in tables_off_the_map(report, options)}
    for name, table, shape in [
        ("links", links, "LineString"),
        ("nodes", nodes, "Point"),
        *((name, table, None) for name, table in ({"summary": summary} | tables).items()),
    ]:
        write_layer(path, table, report.display, driver="GPKG", layer=name, geometry_type=shape, crs=shape and crs)


geojson = Writer("geojson", _write_geojson, (".geojson",), check=_check)
geopackage = Writer("gpkg", _write_geopackage, (".gpkg",), check=_check)
