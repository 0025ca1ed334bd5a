"""General-purpose widgets and styling, independent of the session."""
