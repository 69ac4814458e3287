"""Copying tables of records as bytes. numpy would go field by field, many times as slowly, and drop the padding."""

import numpy as np

from fluidgraph_plugins.solvers.looped.kernels import records as r


def joined(first: r.Records, *others: r.Records) -> r.Records:
    return np.concatenate([table.view(np.uint8) for table in (first, *others)]).view(first.dtype)


def copied(table: r.Records) -> r.Records:
    return table.view(np.uint8).copy().view(table.dtype)
