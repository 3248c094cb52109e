"""Prompts, with what is expected of the answers."""
