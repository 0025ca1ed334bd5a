"""The column beside the plot: the worked update, and the tabs. A hidden tab costs nothing."""
