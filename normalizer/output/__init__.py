"""The last stage: arrays of scores become the `Candidate` and `Unit` objects of a result."""
