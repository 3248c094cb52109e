"""Files to and from other harnesses: prompts for them to run, and their predictions to score."""
