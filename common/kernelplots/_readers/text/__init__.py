"""From bytes to tables of text cells, however the file was saved."""
