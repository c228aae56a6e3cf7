"""Experiment folders: finding them, redrawing what is stale, and keeping their READMEs true."""
