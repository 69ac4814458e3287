"""FluidGraph's speed and memory, side by side with EPANET and WNTR. Run `python -m benchmarks --help`."""
