"""Where the factor has entries, once the order is known."""

from fluidgraph_core.arrays import Ints
from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point
from fluidgraph_plugins.solvers.looped.kernels.records import Numbers


@entry_point
def list_entries(bounds: Ints, neighbours: Ints, parent: Ints, seen: Ints, ends: Ints, rows: Numbers) -> None:
    """Move `ends[column]` on by one for each entry of that column, and write its row there if `rows` has room.

    Row i has an entry in each earlier neighbour's column, and in all that lie between that one and i in the
    elimination tree, which is left in `parent`.
    """
    for row in range(len(parent)):
        parent[row], seen[row] = -1, row
        for place in range(bounds[row], bounds[row + 1]):
            column = neighbours[place]
            while column < row and seen[column] != row:
                if len(rows):
                    rows[ends[column]] = row
                seen[column], ends[column] = row, ends[column] + 1
                if parent[column] < 0:
                    parent[column] = row
                column = parent[column]
