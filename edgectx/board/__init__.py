"""A board over any link: its facts, its staged files and its job."""
