import numpy as np


def assert_alike(harm, other):
    """To the bit, in every table that the first has."""
    for name, table in harm.tables.items():
        for column in table.dtype.names or [slice(None)]:
            np.testing.assert_array_equal(table[column], getattr(other, name)[column], f"{name} {column}")
