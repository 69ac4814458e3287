"""Writing files whole or not at all, and never over an input."""

import errno
import os
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import field, frozen

from fluidgraph_core import InputError, Writer
from fluidgraph_core.language import _


@frozen
class AmendingWriter(Writer):
    """A format whose files may also hold the work of others, which is kept."""

    start_from: Callable[[Path, Path], None] = field(kw_only=True)
    """Given a file that exists, begins the draft that `write` then amends."""


@contextmanager
def drafting(path: Path, inputs: Collection[Path] = ()) -> Iterator[Path]:
    """Yields a path in a private folder. What is written in that folder takes its place only if all goes well."""
    with unwritable_reported(str(path)):
        refuse_input(path, inputs)
        if path.exists() and not path.is_file():  # a device or a pipe cannot be swapped for a new file
            with TemporaryDirectory() as folder:
                yield (draft := Path(folder, path.name))
                with draft.open("rb") as content, path.open("wb") as device:
                    shutil.copyfileobj(content, device)
            return
        real = Path(os.path.realpath(path))
        real.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(".tmp", ".fluidgraph-", real.parent) as folder:
            yield (draft := Path(folder, path.name))
            places = {each: real.with_name(each.name) for each in Path(folder).iterdir()} | {draft: real}
            for each, place in places.items():
                refuse_input(place, inputs)
                _make_ready(each, place)
            for each, place in places.items():
                each.replace(place)


def refuse_unwritable(path: Path) -> None:
    """Before any work is done, and leaving nothing behind."""
    with unwritable_reported(str(path)):
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        if path.is_file() or not path.exists():
            folder = next(each for each in Path(os.path.realpath(path)).parents if each.exists())
            TemporaryDirectory(".tmp", ".fluidgraph-", folder).cleanup()


def refuse_input(path: Path, inputs: Collection[Path]) -> None:
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        message = _("{path} is an input of this command, so it was not replaced.").format(path=path)
        raise InputError.of("output_is_input", message, _("Give -o another name."))


@contextmanager
def unwritable_reported(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has seen enough, and click ends quietly
    except OSError as error:
        message = _("{path} cannot be written: {cause}.").format(path=name, cause=error.strerror or error)
        raise InputError.of("unwritable_file", message, _("Name another place with -o.")) from None


def _make_ready(draft: Path, place: Path) -> None:
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    if place.exists():
        shutil.copymode(place, draft)
