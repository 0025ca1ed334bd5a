"""The compiled loops. The only package that imports numba, which is slow to import."""
