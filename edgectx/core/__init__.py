"""The data that every other package shares: settings, samples, results and prompts."""
