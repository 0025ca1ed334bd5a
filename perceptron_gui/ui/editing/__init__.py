"""Drawing on the plot and typing in a table."""
