"""One module for each suite. Its `tables(bench)` measures and yields the tables."""
