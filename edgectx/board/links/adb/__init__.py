"""The link to a board that runs adbd, over USB or TCP."""
