"""Measuring: check, time and record implementations. Only the CUDA timer imports torch."""
