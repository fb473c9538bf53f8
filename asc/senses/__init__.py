"""The senses of verbs: their uses, groups that are proposed for them, and sorting them by an editor's seeds."""
