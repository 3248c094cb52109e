"""What sets one kind of server apart from the others: a file for each."""
