"""A GeoPackage as the database that it is: keeping the layers of others, and proving our own whole."""

import errno
import shutil
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from fluidgraph_core import InputError
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.writers.gis.gdal import LAST_CHANGE

_OF_THE_FORMAT = ("gpkg_", "sqlite_", "rtree_")


def description_of(layer: str) -> str:
    """With `LAST_CHANGE`, it marks a layer that we wrote and that nobody has since edited or renamed."""
    return f"FluidGraph: {layer}"


def copy_existing(existing: Path, draft: Path) -> None:
    if any(Path(f"{existing.resolve()}-{journal}").exists() for journal in ("wal", "journal")):
        raise OSError(errno.EBUSY, _("another program has it open, or did not close it"))
    with existing.open("rb") as file:
        if file.read(16) == b"SQLite format 3\0":
            shutil.copyfile(existing, draft)


def make_room(draft: Path, layers: Collection[str]) -> None:
    """Take our earlier layers out of the copy of an existing file, or refuse to replace another's."""
    if not draft.exists():
        return
    with _database(draft) as database:
        tables = [
            name for (name,) in database.execute("select name from sqlite_master where type in ('table', 'view')")
        ]
        unchanged = "select table_name, description from gpkg_contents where last_change = ?"
        ours = {
            name
            for name, description in database.execute(unchanged, [LAST_CHANGE])
            if description == description_of(name) or (not description and name in layers)
        }
        theirs = [name for name in tables if name not in ours and not name.startswith(_OF_THE_FORMAT)]
        if clashing := [name for name in theirs if name.lower() in layers]:
            message = _("These layers, which another program wrote or edited, would be lost: {names}.")
            advice = _("Rename those layers, or give -o another name.")
            raise InputError.of("unwritable_file", message.format(names=listing(clashing)), advice)
        for layer in ours if theirs else ():
            _drop(database, layer, tables)
    if not theirs:
        draft.unlink()


def prove_whole(draft: Path, rows: Mapping[str, int], shapes: Mapping[str, int]) -> None:
    """GDAL is silent on a write that fails as it closes the file. `shapes` are those in each layer's index."""
    expected = {**rows, **{f"rtree_{layer}_geom": count for layer, count in shapes.items()}}
    with _database(draft) as database:
        found = {name: database.execute(f"select count(*) from {_quoted(name)}").fetchone()[0] for name in expected}
        counted = dict(database.execute("select table_name, feature_count from gpkg_ogr_contents"))
        is_sound = database.execute("pragma quick_check").fetchone() == ("ok",)
    if not (is_sound and found == expected and rows.items() <= counted.items()):
        raise OSError(errno.EIO, _("it came out incomplete, as when a disk is full"))


def _drop(database: sqlite3.Connection, layer: str, tables: Collection[str]) -> None:
    for table in (layer, f"rtree_{layer}_geom"):
        database.execute(f"drop table if exists {_quoted(table)}")
    for table in (table for table in tables if table.startswith("gpkg_")):
        if database.execute("select 1 from pragma_table_info(?) where name = 'table_name'", [table]).fetchall():
            database.execute(f"delete from {_quoted(table)} where table_name = ?", [layer])


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@contextmanager
def _database(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            yield database
    except sqlite3.Error as error:
        raise OSError(errno.EIO, str(error)) from None
