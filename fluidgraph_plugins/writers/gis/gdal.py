"""One table handed to GDAL."""

import errno
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fluidgraph_plugins.reporting import Column, Display, Table
from fluidgraph_plugins.reporting.terminal import printable
from fluidgraph_plugins.writers.gis.layers import SHAPE

_KEPT_BY_GDAL = ("fid", "geom")
LAST_CHANGE = "2000-01-01T00:00:00.000Z"
"""What a GeoPackage gives as the time of its last change, so that the same result gives the same bytes."""


def write_layer(target: Path | BytesIO, table: Table, display: Display, **settings: Any) -> int:
    """Returns the number of rows."""
    from pyogrio import raw

    cells = list(zip(*table.rows, strict=True)) or [()] * len(table.columns)
    columns = list(zip(table.columns, cells, strict=True))
    shapes = next((np.array(cells, object) for column, cells in columns if column is SHAPE), None)
    attributes = [(column, cells) for column, cells in columns if column is not SHAPE]
    values, nulls = zip(*(_values(column, cells, display) for column, cells in attributes), strict=True)
    names = list(_distinct([printable(display.field(column)) for column, _cells in attributes]))
    with _gdal():
        raw.write(target if isinstance(target, BytesIO) else str(target), shapes, values, names, nulls, **settings)
    return len(cells[0])


def _values(column: Column, cells: Sequence[Any], display: Display) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """A column's values in the display units, and which of them are null."""
    values = [None if cell == "" else display.converted(column, cell) for cell in cells]
    nulls = np.array([value is None for value in values], bool)
    if not column.numeric or any(isinstance(value, str) for value in values):
        return np.array([value and printable(str(value)) for value in values], object), nulls
    return np.array([value or 0 for value in values], np.int64 if column.kind == "count" else float), nulls


def _distinct(names: Sequence[str]) -> Iterator[str]:
    """The names of fields must differ by more than their case."""
    taken = set(_KEPT_BY_GDAL)
    for name in names:
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        yield name


@contextmanager
def _gdal() -> Iterator[None]:
    from pyogrio import errors, get_gdal_config_option, set_gdal_config_options

    before = get_gdal_config_option("OGR_CURRENT_DATE")
    set_gdal_config_options({"OGR_CURRENT_DATE": LAST_CHANGE})
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "'crs' was not provided|.*filename extension|.*file extension")
            yield
    except (errors.DataSourceError, errors.DataLayerError) as error:
        raise OSError(errno.EIO, str(error)) from None
    finally:
        set_gdal_config_options({"OGR_CURRENT_DATE": before})
