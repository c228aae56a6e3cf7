"""Charts, one to a file, on a shared sheet that gives them a title, a legend, scales and a footer."""
