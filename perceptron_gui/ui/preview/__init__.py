"""The dialogs that show how a file was interpreted, and let the user correct it."""
