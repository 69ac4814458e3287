"""Writing a file whole or not at all, and never over one that the command read."""

from pathlib import Path

import click

from fluidgraph_plugins.writers import drafting, encoded, unwritable_reported

__all__ = ["encoded", "inputs", "note_input", "write_file", "write_stdout"]


def inputs() -> list[Path]:
    """The files that the command has read so far."""
    noted: list[Path] = click.get_current_context().meta.setdefault("fluidgraph.inputs", [])
    return noted


def note_input(path: Path) -> Path:
    """Remember that a file is read. As the engine's guard, this sees imported files and tables too."""
    inputs().append(path)
    return path


def write_file(path: Path, text: str) -> None:
    with drafting(path, inputs()) as draft:
        draft.write_bytes(encoded(text))


def write_stdout(content: str | bytes) -> None:
    with unwritable_reported("<stdout>"):
        click.echo(content, nl=False)
