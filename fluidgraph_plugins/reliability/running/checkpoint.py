"""A file of finished batches, from which an interrupted study goes on.

It is a row of records that is only ever added to. Each starts with a marker and carries its own checksum, so damage
costs the records that it touches and no others.
"""

import hashlib
import io
import mmap
import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import numpy as np
from attrs import asdict

from fluidgraph_core import InputError
from fluidgraph_core.arrays import Ints
from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _
from fluidgraph_plugins.reliability.running.batches import Batch

_MARKER = b"\x89FluidGraph checkpoint\n"
_HEAD = struct.Struct(f"<{len(_MARKER)}sQ32s")
"""The marker, and the length and checksum of the body: the study's fingerprint, the batch's key and its arrays."""
_DIGEST = 32


class Checkpoint:
    """Batches are filed under the failures in them, so a study of a higher order reuses those of a lower."""

    def __init__(self, file: BinaryIO, path: Path, identity: object) -> None:
        self._file, self._path, self._fingerprint = file, path, _digest(ascii(identity).encode())
        self._places: dict[bytes, tuple[int, int]] = {}
        if file.seek(0, io.SEEK_END):
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
                self._take_up(content)
        else:
            self._append(bytes(_DIGEST), b"")  # claims the file for this study

    def get(self, failures: Ints, detail: int) -> Batch | None:
        if (place := self._places.get(_key(failures, detail))) is None:
            return None
        with _file_errors(self._path):
            self._file.seek(place[0])
            return Batch(**np.load(io.BytesIO(self._file.read(place[1]))))

    def put(self, failures: Ints, detail: int, batch: Batch) -> None:
        arrays = io.BytesIO()
        np.savez_compressed(arrays, **asdict(batch, recurse=False))
        with _file_errors(self._path):
            self._append(_key(failures, detail), arrays.getvalue())

    def _append(self, key: bytes, arrays: bytes) -> None:
        body = self._fingerprint + key + arrays
        self._file.write(_HEAD.pack(_MARKER, len(body), _digest(body)) + body)

    def _take_up(self, content: mmap.mmap) -> None:
        sound = 0
        for at, body in _sound_records(content):
            if body[:_DIGEST] != self._fingerprint:
                message = _("The checkpoint {path} belongs to another network, scenario, outage, threshold or version.")
                advice = _("Name a new file, or delete this one to start afresh.")
                raise InputError.of("checkpoint_mismatch", message.format(path=self._path), advice)
            self._places[body[_DIGEST : 2 * _DIGEST]] = (at + 2 * _DIGEST, len(body) - 2 * _DIGEST)
            sound += _HEAD.size + len(body)
        if not sound and content[: len(_MARKER)] != _MARKER:
            raise _unusable(self._path, _("it holds something else"))
        if sound < len(content):
            message = _(
                "Part of the checkpoint {path} is damaged. What is sound is kept, and the rest is solved again."
            )
            log.warning(message.format(path=self._path))


@contextmanager
def open_checkpoint(path: str | PathLike[str], identity: object) -> Iterator[Checkpoint]:
    """Create the file or take it up again. One that holds anything else is refused and left as it is.

    `identity` is all that a verdict depends on.
    """
    with ExitStack() as stack:
        with _file_errors(Path(path)):
            checkpoint = Checkpoint(stack.enter_context(Path(path).open("a+b", buffering=0)), Path(path), identity)
        yield checkpoint


def _sound_records(content: mmap.mmap) -> Iterator[tuple[int, bytes]]:
    """The place and the bytes of each body that matches its checksum."""
    at = 0
    while 0 <= (at := content.find(_MARKER, at)) <= len(content) - _HEAD.size:
        _marker, length, checksum = _HEAD.unpack_from(content, at)
        first = at + _HEAD.size
        if first + length <= len(content) and _digest(body := content[first : first + length]) == checksum:
            yield first, body
            at = first + length
        else:
            at += 1


@contextmanager
def _file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _unusable(path, error.strerror or str(error)) from error


def _unusable(path: Path, reason: str) -> InputError:
    message = _("{path} cannot be used as a checkpoint: {reason}.").format(path=path, reason=reason)
    return InputError.of("unusable_checkpoint", message, _("Name a new file in a folder that exists."))


def _key(failures: Ints, detail: int) -> bytes:
    return _digest(f"{failures.shape} {detail:d}".encode() + failures.tobytes())


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()
