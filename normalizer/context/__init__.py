"""The stages that depend on a word's place in its text."""
