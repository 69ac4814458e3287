"""Copying tables of records as bytes. numpy would go field by field, many times as slowly, and drop the padding."""

import numpy as np

from fluidgraph_plugins.solvers.looped.kernels import records as r


def joined(first: r.Table, *others: r.Table) -> r.Table:
    return np.concatenate([table.view(np.uint8) for table in (first, *others)]).view(first.dtype)


def copied(table: r.Table) -> r.Table:
    return table.view(np.uint8).copy().view(table.dtype)
