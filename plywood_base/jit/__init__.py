"""From Python to machine code: all of Numba's tricks, records, and the build cache."""
