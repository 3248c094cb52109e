"""Looking after a board between runs: checking it, getting it ready, and cleaning up."""
