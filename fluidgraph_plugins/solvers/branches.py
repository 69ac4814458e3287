"""The order of the nodes in dead-end branches."""

from collections.abc import Sequence


def number_branches(nodes: int, pairs: Sequence[tuple[int, int]]) -> tuple[list[int], list[int]]:
    """Number the nodes so that each one's branch is a run of numbers. `pairs` are (node, parent), parents first.

    Returns each node's number, which is -1 where it hangs from none, and the size of its branch.
    """
    size = [1] * nodes
    for node, parent in reversed(pairs):
        size[parent] += size[node]
    position, free, total = [-1] * nodes, [0] * nodes, 0
    for node, parent in pairs:
        if position[parent] < 0:
            position[node], total = total, total + size[node]
        else:
            position[node], free[parent] = free[parent], free[parent] + size[node]
        free[node] = position[node] + 1
    return position, size
