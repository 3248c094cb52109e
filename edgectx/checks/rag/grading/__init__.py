"""Grades answers to a team's own questions. Pure: whatever needs a model is asked of a `Judge`."""
