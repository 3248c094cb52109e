"""Ever new conversations with one living engine, for as long as the user asks."""
