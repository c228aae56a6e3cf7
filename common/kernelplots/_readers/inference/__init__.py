"""From tables to Results."""
