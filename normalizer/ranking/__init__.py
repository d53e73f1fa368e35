"""Ranking the candidates of a word on its own."""
