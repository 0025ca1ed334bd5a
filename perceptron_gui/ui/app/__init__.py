"""The entry point, the main window, and the services of the whole application."""
