"""The workbench's side of editing a lexicon: changes, the lines to pick from, history, sheets and rebuilding."""
