"""Reading and writing files: atomic writes, containers and tabular data."""
