"""What was measured and what follows from it. Nothing here reads a file, draws or prints."""
