"""Dictionary entries in SQLite, in two layers: what editors have written, and what a corpus shows."""
