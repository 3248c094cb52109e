"""One run from start to finish: settings, prompts, board, samples, result."""
