"""The cases of a run, in words and tables."""
