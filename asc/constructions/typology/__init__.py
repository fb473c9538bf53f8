"""What the method learns of a language from its corpus, so that it needs no rules for it."""
