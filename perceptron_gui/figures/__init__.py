"""The matplotlib figures that the window and every export share. No pyplot, no Qt."""
