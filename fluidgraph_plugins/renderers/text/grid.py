"""A table that fits the terminal. Cells are folded to make room, never cut."""

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat, zip_longest

from fluidgraph_core import Status
from fluidgraph_plugins.renderers.text.pen import Pen
from fluidgraph_plugins.reporting import Column, Display
from fluidgraph_plugins.reporting.model import Row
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

    for head in filter(any, [*heads, ["-" * room for room in widths]]):
        yield from lines(head, ["faint"] * len(shown))
    for row, texts in zip(rows, cells, strict=True):
        yield from lines(texts, [_style(columns[n], row[n]) for n in kept])
        for n in notes:
            if row[n]:
                yield from pen.paragraph(display.cell(columns[n], row[n]), "faint", lead="    ")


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
    for least in (map(max, head_words, whole_cells), map(max, head_words, _widths(cells, _longest_word)), repeat(2)):
        floors = dict(zip(range(len(widths)), least, strict=False))
        while sum(widths) > room and (loose := [n for n, floor in floors.items() if widths[n] > floor]):
            widths[max(loose, key=widths.__getitem__)] -= 1
    return widths


def _widths(rows: Sequence[Sequence[str]], measure: Callable[[str], int]) -> list[int]:
    return [min(max(2, *map(measure, column)), _WIDEST) for column in zip(*rows, strict=True)]


def _longest_word(text: str) -> int:
    return max(map(width, text.split(" ")))
