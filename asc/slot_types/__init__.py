"""Semantic types: of the nouns and names in a corpus, and of the slots that they fill."""
