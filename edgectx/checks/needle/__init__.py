"""Retrieval of invented names that are hidden in the prompt."""
