"""Learning the analyser from tagged text, word counts and a table of the grammar."""
