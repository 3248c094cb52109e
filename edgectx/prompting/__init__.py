"""The prompts that are timed: corpus, chat template and haystack. It knows no check."""
