"""A small mapped network, and readers that are not ours."""

import csv
import io
import struct

from pyogrio import raw

# Link 1 and node 1 share an id. The coordinates are on the British National Grid, by Big Ben.
STREET = """
[JUNCTIONS]
1 10 1
007 12 2
1-2 11 0.5
[RESERVOIRS]
R 60
[PIPES]
1 R 1 100 200 120
=SUM(A1) 1 007 250 100 120
P3 007 1-2 80 75 120
[TAGS]
LINK 1 iron
[COORDINATES]
R 530268 179644
1 530368 179644
007 530468 179744
1-2 530468 179824
[VERTICES]
=SUM(A1) 530368 179744
[OPTIONS]
Units LPS
"""


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def features(path, layer=None):
    """As GDAL reads them back: each one's attributes, with its points under `points`."""
    meta, _fids, shapes, columns = raw.read(path, layer=layer)
    values = zip(*(column.tolist() for column in columns), strict=True)
    rows = [
        {name: None if cell != cell else cell for name, cell in zip(meta["fields"], row, strict=True)} for row in values
    ]
    if shapes is not None:
        for row, shape in zip(rows, shapes, strict=True):
            row["points"] = shape and list(struct.iter_unpack("<dd", shape[5 if shape[1] == 1 else 9 :]))
    return rows


def by_id(rows, kind):
    return {row["id"]: row for row in rows if row["kind"] == kind}
