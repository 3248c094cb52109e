"""The long-context benchmarks, as questions for a model to answer. `catalog.open_task` is the way in."""
