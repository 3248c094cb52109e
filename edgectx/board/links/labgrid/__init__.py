"""A board that a labgrid coordinator hands out."""
