"""Everything that FluidGraph does, as plugins to its core."""
