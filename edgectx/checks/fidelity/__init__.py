"""Holds the board's next-token distributions against ones that the host computes."""
