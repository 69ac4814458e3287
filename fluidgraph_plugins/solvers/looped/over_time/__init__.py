"""The Python side of runs over time: the tables that the time loop reads, and the traces that it leaves."""
