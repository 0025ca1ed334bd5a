"""The views that are shown at full size beside the main plot."""
