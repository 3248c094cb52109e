"""What to change for more context, forecast from what a run has stored. No I/O here."""
