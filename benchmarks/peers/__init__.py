"""The programs that FluidGraph is timed against. They import nothing of ours, so each also runs as a script."""
