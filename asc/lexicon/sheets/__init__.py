"""Review sheets: writing one, and taking in what an editor has changed in it."""
