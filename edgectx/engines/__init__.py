"""What evaluates prompts on a board."""
