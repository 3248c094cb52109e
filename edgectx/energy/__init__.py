"""Reads a board's power beside each timing, whatever the engine, and sums it up as energy."""
