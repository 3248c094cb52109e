"""Perplexity of the same tokens behind the whole context and behind a short one."""
