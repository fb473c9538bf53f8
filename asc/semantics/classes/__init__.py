"""Broad classes of words, such as the types of nouns, read from the default model's vectors by bundled probes."""
