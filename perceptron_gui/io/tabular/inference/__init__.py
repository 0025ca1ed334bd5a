"""Heuristics for what a file does not declare. They do not depend on its format."""
