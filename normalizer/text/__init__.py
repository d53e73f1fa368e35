"""Cutting text into tokens and sections, and putting it together again. Imports no model."""
