"""Data structures and learners that know nothing of spelling."""
