"""The programs that FluidGraph is timed against. They import nothing of it."""
