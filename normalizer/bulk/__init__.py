"""Normalizing many files, or a large one: on one core, on all of them, or on a Dask cluster.

The client reads and writes every file. Workers see only sections of text, which are cut by the
text alone, so the output does not depend on who works on them.
"""
