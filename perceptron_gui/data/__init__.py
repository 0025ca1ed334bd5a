"""Data sets: built in, read from files, edited, and prepared for training."""
