"""A table that fits the terminal. Cells are folded to make room, never cut."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, zip_longest

from fluidgraph_core import Status
from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.renderers.text.pen import Pen
from fluidgraph_plugins.reporting import Column, Display
from fluidgraph_plugins.reporting.model import Row, labelled
from fluidgraph_plugins.reporting.ranking import tone_of
from fluidgraph_plugins.reporting.terminal import printable, width, wrap

_GAP = "  "
_WIDEST = 200


def grid(columns: Sequence[Column], rows: Sequence[Row], display: Display, pen: Pen) -> Iterator[str]:
    kept = [n for n, column in enumerate(columns) if not column.detail and column.kind != "prose"]
    notes = [n for n, column in enumerate(columns) if not column.detail and column.kind == "prose"]
    shown = [columns[n] for n in kept]
    heads = [[printable(column.title) for column in shown], [display.label(column) for column in shown]]
    cells = [[printable(display.cell(columns[n], row[n])) for n in kept] for row in rows]
    widths = _fitted(heads, cells, pen.width - len(_GAP) * (len(shown) - 1))

    def lines(texts: Sequence[str], styles: Sequence[str | None]) -> Iterator[str]:
        for parts in zip_longest(*map(wrap, texts, widths), fillvalue=""):
            padded = []
            for column, part, room, style in zip(shown, parts, widths, styles, strict=True):
                text, padding = pen.styled(part, style), " " * (room - width(part))
                padded.append(padding + text if column.numeric else text + padding)
            yield _GAP.join(padded).rstrip()

    def note_on(row: Row) -> str:
        return sentences(display.cell(columns[n], row[n]) for n in notes if row[n])

    for head in filter(any, [*heads, ["-" * room for room in widths]]):
        yield from lines(head, ["faint"] * len(shown))
    for note, run in groupby(zip(rows, cells, strict=True), lambda pair: note_on(pair[0])):
        alike = list(run)
        for row, texts in alike:
            yield from lines(texts, [_style(columns[n], row[n]) for n in kept])
        if note:
            said = labelled(_("The {count} above").format(count=len(alike)), note) if len(alike) > 1 else note
            yield from pen.paragraph(said, "faint", lead="    ")


def _style(column: Column, value: object) -> str | None:
    if column.kind == "status" and value in Status.__members__:
        return tone_of([str(value)])
    return "faint" if value is None else None


def _fitted(heads: Sequence[Sequence[str]], cells: Sequence[Sequence[str]], room: int) -> list[int]:
    """Narrow the widest columns: fold the headings first, then cells at their spaces, and last of all words."""
    whole_heads, whole_cells = _widths(heads, width), _widths(cells, width)
    widths = list(map(max, whole_heads, whole_cells))
    if sum(widths) <= room:
        return widths
    head_words = _widths(heads, _longest_word)
    widths = list(map(max, head_words, whole_cells))
    for floors in (list(map(max, head_words, _widths(cells, _longest_word))), [2] * len(widths)):
        while sum(widths) > room and (loose := [n for n, floor in enumerate(floors) if widths[n] > floor]):
            widths[max(loose, key=widths.__getitem__)] -= 1
    return widths


def _widths(rows: Sequence[Sequence[str]], measure: Callable[[str], int]) -> list[int]:
    return [min(max(2, *map(measure, column)), _WIDEST) for column in zip(*rows, strict=True)]


def _longest_word(text: str) -> int:
    return max(map(width, text.split(" ")))
