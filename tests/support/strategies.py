"""What property tests draw their inputs from."""

from hypothesis import strategies as st

seeds = st.integers(0, 10**6)
