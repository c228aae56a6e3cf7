"""What was measured, as immutable values. Nothing here reads a file, draws or words a sentence."""
