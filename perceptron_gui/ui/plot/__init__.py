"""The main plot in the window: its canvas, and the mouse and keys on it."""
