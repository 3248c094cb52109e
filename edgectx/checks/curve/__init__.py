"""Perplexity at each position of one long text."""
