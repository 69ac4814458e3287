"""Writing a file whole or not at all, and never over one that the command read."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from fluidgraph_core import InputError
from fluidgraph_core.language import _

_INPUTS = "fluidgraph.inputs"


def note_input(path: Path) -> Path:
    """Remember that a file is read. As the engine's guard, this sees imported files too."""
    click.get_current_context().meta.setdefault(_INPUTS, []).append(path)
    return path


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def write_file(path: Path, text: str) -> None:
    with _writing(str(path)):
        if path.exists() and any(map(path.samefile, click.get_current_context().meta.get(_INPUTS, ()))):
            message = _("{path} is an input of this command, so it was not replaced.").format(path=path)
            raise InputError.of("output_is_input", message, _("Give -o another name."))
        if path.exists() and not path.is_file():  # a device or a pipe cannot be swapped for a new file
            path.write_bytes(encoded(text))
        else:
            _replace(Path(os.path.realpath(path)), encoded(text))


def write_stdout(content: str | bytes) -> None:
    with _writing("<stdout>"):
        click.echo(content, nl=False)


@contextmanager
def _writing(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has seen enough, and click ends quietly
    except OSError as error:
        message = _("{path} cannot be written: {cause}.").format(path=name, cause=error.strerror)
        raise InputError.of("unwritable_file", message, _("Name another place with -o.")) from None


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".fluidgraph-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
