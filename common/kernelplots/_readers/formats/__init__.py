"""Benchmark formats. Each only makes tables, so units, failures and repeats are handled once."""
