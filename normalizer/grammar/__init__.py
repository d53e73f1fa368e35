"""The morphological analyser: a weighted automaton of morphs, and the analyses of its paths."""
