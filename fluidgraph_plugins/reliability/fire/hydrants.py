"""Which nodes are tried as hydrants."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy as np
from attrs import evolve

from fluidgraph_core import Diagnostic, InputError, Network, default_engine
from fluidgraph_core.arrays import Ints
from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.plugins import source_of
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_plugins.readers.data.sheets import Sheet, read_sheets

_HEADINGS = ("node", "node_id", "junction", "junction_id", "hydrant", "hydrant_id", "id")
"""Of several, the first names the nodes."""
_MOST_ERRORS = 20


def hydrant_numbers(network: Network, nodes: Iterable[str] | None) -> Ints:
    """The numbers of the nodes named, each once; by default of all that are no source."""
    numbers: Sequence[int | None]
    if nodes is None:
        numbers = np.flatnonzero(np.isnan(network.instant.source_pressure)).tolist()
    else:
        ids = list(nodes)
        numbers = [_number(network, id) for id in ids]
        _refuse(_fault(network, id) for id, number in zip(ids, numbers, strict=True) if number is None)
    if not numbers:
        raise InputError.of("unknown_target", _("There is no hydrant to try."), _("Name at least one junction."))
    return np.array([*dict.fromkeys(numbers)], np.int64)


def read_hydrants(network: Network, path: str | PathLike[str], encoding: str | None = None) -> list[str]:
    """The ids in a CSV or .xlsx table with a column headed `node`, `junction` or `hydrant`."""
    source = source_of(default_engine().registry, {"encoding": encoding}, Path(path))
    sheets, passed_over = read_sheets(source, lambda cell: _plain(cell) in _HEADINGS, least_columns=1)
    for warning in passed_over:
        log.warning(warning.message)
    listed = [row for sheet in sheets for row in _listed(sheet)]
    unknown = ((line, id) for line, id in listed if _number(network, id) is None)
    _refuse(evolve(_fault(network, id), file=str(path), line=line) for line, id in unknown)
    return [id for _line, id in listed]


def _plain(heading: str) -> str:
    return "_".join(heading.casefold().split())


def _listed(sheet: Sheet) -> Iterator[tuple[int, str]]:
    headings = [*map(_plain, sheet.header.cells)]
    column = next(headings.index(heading) for heading in _HEADINGS if heading in headings)
    return ((record.line, "".join(record.cells[column : column + 1])) for record in sheet.records)


def _number(network: Network, id: str) -> int | None:
    index = network.graph.node_index
    number = index[id] if id in index else index.get(unicodedata.normalize("NFC", id).removeprefix("node:"))
    return None if number is None or network.nodes[number].type in SOURCE_TYPES else number


def _fault(network: Network, id: str) -> Diagnostic:
    if id in network.graph.node_index:
        message, advice = _("'{id}' is a source, so it cannot be a hydrant."), _("Name a junction next to it.")
    elif not id:
        message, advice = _("A hydrant has no node."), _("Fill it in, or remove the row.")
    else:
        message, advice = _("The network has no node '{id}'."), did_you_mean(nearest(id, network.graph.node_index))
    return Diagnostic("unknown_target", "error", message.format(id=id), field="nodes", suggestion=advice)


def _refuse(faults: Iterable[Diagnostic]) -> None:
    if found := list(islice(faults, _MOST_ERRORS)):
        raise InputError(found)
