"""One file for each update rule. A rule file imports no numba; the engine compiles it."""
