"""Measuring: check, time and record implementations. torch is imported only to use a device."""
