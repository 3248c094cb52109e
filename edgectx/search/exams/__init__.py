"""Checks that go beyond one pass: tasks, the user's cases, and the perplexity curve."""
