"""A file of finished batches, from which an interrupted study goes on."""

import hashlib
import io
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from os import PathLike
from pathlib import Path

import numpy as np

from fluidgraph_core import InputError
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import _
from fluidgraph_plugins.outages import Study
from fluidgraph_plugins.reliability.running.batches import Batch


class Checkpoint:
    """Batches are filed under the failures in them, so a study of a higher order reuses those of a lower."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, failures: Ints, detailed: bool) -> Batch | None:
        row = self._database.execute("SELECT arrays FROM batches WHERE key = ?", [_key(failures, detailed)]).fetchone()
        return Batch(**np.load(io.BytesIO(row[0]))) if row else None

    def put(self, failures: Ints, detailed: bool, batch: Batch) -> None:
        arrays = io.BytesIO()
        np.savez_compressed(arrays, tallies=batch.tallies, loads=batch.loads)
        with self._database:
            self._database.execute("REPLACE INTO batches VALUES (?, ?)", [_key(failures, detailed), arrays.getvalue()])


@contextmanager
def open_checkpoint(path: str | PathLike[str], study: Study) -> Iterator[Checkpoint]:
    """Create the file or take it up again. One that holds anything else is refused and left as it is."""
    advice = _("Name a new file, or delete this one to start afresh.")
    fingerprint = _fingerprint(study)
    try:
        with closing(sqlite3.connect(Path(path).absolute())) as database:
            # SQLite would take a file of one byte for an empty database.
            if not database.execute("SELECT 1 FROM sqlite_master").fetchone() and not Path(path).stat().st_size:
                with database:
                    database.execute("BEGIN")
                    database.execute("CREATE TABLE batches (key TEXT PRIMARY KEY, arrays BLOB)")
                    database.execute("CREATE TABLE study AS SELECT ? AS fingerprint", [fingerprint])
            if database.execute("SELECT fingerprint FROM study").fetchone() != (fingerprint,):
                message = _("The checkpoint {path} belongs to another network, scenario, threshold or version.")
                raise InputError.of("checkpoint_mismatch", message.format(path=path), advice)
            yield Checkpoint(database)
    except sqlite3.Error as error:
        message = _("{path} cannot be used as a checkpoint: {reason}.").format(path=path, reason=error)
        raise InputError.of("unusable_checkpoint", message, _("Name a new file in a folder that exists.")) from error


def _key(failures: Ints, detailed: bool) -> str:
    return f"{failures.shape} {detailed} {hashlib.sha256(failures.tobytes()).hexdigest()}"


def _fingerprint(study: Study) -> str:
    """Of all that a verdict depends on."""
    network, situation = study.network, study.situation
    model = (network.options, network.fluid, network.times, network.elements, network.patterns, network.controls)
    setting = (network.settings, network.at, situation.out_of_service, study.solved.solver, version("fluidgraph"))
    return hashlib.sha256(ascii((model, setting)).encode()).hexdigest()
