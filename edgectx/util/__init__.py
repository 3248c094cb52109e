"""Errors, units, paths and file readers. Nothing here knows about models or boards."""
