"""Settings, the data that they select, and the run that joins the two."""
