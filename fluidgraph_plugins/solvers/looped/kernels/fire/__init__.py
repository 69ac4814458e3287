"""The kernels of fire flow: one hydrant in each lane."""
