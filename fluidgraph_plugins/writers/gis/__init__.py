"""GeoJSON and GeoPackage: links as lines and nodes as points, with the result's columns as their attributes."""

import json
from io import BytesIO
from pathlib import Path
from typing import Any

from fluidgraph_core import Network, RenderOptions, Writer
from fluidgraph_core.language import _
from fluidgraph_plugins.extras import require
from fluidgraph_plugins.reporting import Column, Table, report_of
from fluidgraph_plugins.reporting.joining import joinable
from fluidgraph_plugins.writers._drafts import AmendingWriter
from fluidgraph_plugins.writers.gis.coordinates import WGS_84, require_coordinates, system_named
from fluidgraph_plugins.writers.gis.gdal import write_layer
from fluidgraph_plugins.writers.gis.geopackage import copy_existing, description_of, make_room, prove_whole
from fluidgraph_plugins.writers.gis.layers import SHAPE, layers_of, merged, tables_off_the_map


def _check(network: Network | None, options: RenderOptions) -> None:
    require("gis", "pyogrio", "pyproj")
    if network:
        require_coordinates(network.nodes)
    if options.crs:
        system_named(options.crs)


def _write_geojson(result: Any, path: Path, options: RenderOptions) -> None:
    report = report_of(result, options)
    features = merged(*layers_of(report, options, in_degrees=True).values())
    about = {"conclusion": report.conclusion, "assumptions": report.assumptions, "warnings": report.worded_warnings}
    # Eight decimals of a degree are a millimetre. Other coordinates stay as the file gives them.
    standard = {"RFC7946": "YES", "COORDINATE_PRECISION": "8"} if options.crs else {}
    write_layer(
        content := BytesIO(),  # GDAL would not tell of a disk that fills as it closes the file
        features,
        report.display,
        driver="GeoJSON",
        layer=path.stem,
        geometry_type="Unknown",
        crs=options.crs and WGS_84,
        layer_options={"DESCRIPTION": report.title, "FOREIGN_MEMBERS_COLLECTION": json.dumps(about), **standard},
    )
    path.write_bytes(content.getbuffer())


def _write_geopackage(result: Any, path: Path, options: RenderOptions) -> None:
    report = report_of(result, options)
    layers = layers_of(report, options, in_degrees=False)
    crs = options.crs and system_named(options.crs).to_wkt()
    summary = Table([Column("topic", _("Topic")), Column("text", _("Text"), "prose")], report.summary)
    tables = {name: joinable(report, name) for name in tables_off_the_map(report, options) if name not in layers}
    make_room(path, [*layers, "summary", *tables])
    rows = {}
    for name, table in (layers | {"summary": summary} | tables).items():
        shape = None if name not in layers else "LineString" if name == "links" else "Point"
        settings = {"geometry_type": shape, "crs": shape and crs, "DESCRIPTION": description_of(name)}
        rows[name] = write_layer(path, table, report.display, driver="GPKG", layer=name, **settings)
    prove_whole(
        path,
        rows,
        {
            name: sum(row[layer.columns.index(SHAPE)] is not None for row in layer.rows)
            for name, layer in layers.items()
        },
    )


geojson = Writer("geojson", _write_geojson, (".geojson",), check=_check)
geopackage = AmendingWriter("gpkg", _write_geopackage, (".gpkg",), check=_check, start_from=copy_existing)
