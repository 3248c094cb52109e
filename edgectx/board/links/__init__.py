"""Ways to a board: run a command, put a file. Nothing here knows about models."""
