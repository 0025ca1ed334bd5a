"""An update written out with its own numbers."""
