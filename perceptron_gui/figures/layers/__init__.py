"""The layers of the main plot."""
