"""Runs and their samples, in one SQLite file."""
