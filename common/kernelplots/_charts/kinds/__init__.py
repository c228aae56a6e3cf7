"""One chart to a module."""
