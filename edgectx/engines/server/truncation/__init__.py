"""Detects a server that silently drops a part of the prompt."""
