"""Text for reviewers: made once as blocks, then shown as Markdown or in a terminal."""
