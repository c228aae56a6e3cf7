"""Figures. `kinds` has one chart to a module, and `canvas` what they all draw on."""
