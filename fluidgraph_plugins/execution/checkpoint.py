"""A file of finished batches, from which an interrupted study goes on.

It is a row of records that is only ever added to. Each starts with a marker and carries its own checksum, so damage
costs the records that it touches and no others.
"""

import hashlib
import io
import mmap
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from fluidgraph_core import InputError
from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _

_MARKER = b"\x89FluidGraph checkpoint\n"
_HEAD = struct.Struct(f"<{len(_MARKER)}sQ32s")
"""The marker, and the length and checksum of the body: the study's fingerprint, the batch's key and its arrays."""
_DIGEST = 32


class Checkpoint:
    """Creates the file or takes it up again. One of another `owner`, or that holds anything else, is left as it is.

    Batches are filed by what is in them, so a study of a higher order reuses those of a lower.
    """

    def __init__(self, path: Path, owner: bytes) -> None:
        self._path, self._owner = path, owner
        self._places: dict[bytes, tuple[int, int]] = {}
        with self._opened() as file:
            if file.seek(0, io.SEEK_END):
                with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
                    self._take_up(content)
            else:
                file.write(self._record(bytes(_DIGEST), b""))  # claims the file for this study

    def get(self, key: bytes) -> dict[str, Any] | None:
        if (place := self._places.get(key)) is None:
            return None
        with self._opened() as file:
            file.seek(place[0])
            return dict(np.load(io.BytesIO(file.read(place[1]))))

    def put(self, key: bytes, arrays: Mapping[str, Any]) -> None:
        packed = io.BytesIO()
        if any(np.asarray(array).dtype.hasobject for array in arrays.values()):
            raise TypeError("a checkpoint keeps arrays of numbers and text, and no Python objects")
        np.savez_compressed(packed, **arrays)
        with self._opened() as file:
            file.write(self._record(key, packed.getvalue()))

    def _record(self, key: bytes, arrays: bytes) -> bytes:
        body = self._owner + key + arrays
        return _HEAD.pack(_MARKER, len(body), _digest(body)) + body

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        try:
            with self._path.open("a+b", buffering=0) as file:
                yield file
        except OSError as error:
            raise _unusable(self._path, error.strerror or str(error)) from error

    def _take_up(self, content: mmap.mmap) -> None:
        sound = 0
        for at, body in _sound_records(content):
            if body[:_DIGEST] != self._owner:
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


def _unusable(path: Path, reason: str) -> InputError:
    message = _("{path} cannot be used as a checkpoint: {reason}.").format(path=path, reason=reason)
    return InputError.of("unusable_checkpoint", message, _("Name a new file in a folder that exists."))


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()
