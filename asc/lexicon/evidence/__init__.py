"""The corpus's layer: proposals, counts, fillers and examples, and their links to the editors' patterns."""
