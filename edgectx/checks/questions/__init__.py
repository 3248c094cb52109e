"""What benchmarks and the user's cases share: whole prompts, whose generated answers are graded."""
