"""Pure functions from raw samples to scores."""
