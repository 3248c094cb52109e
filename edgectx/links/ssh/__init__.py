"""The SSH link."""
