"""Several users at once, each with a prompt that fills the length."""
