"""What is built on runs: bench, tune, set-up, planning and the like."""
