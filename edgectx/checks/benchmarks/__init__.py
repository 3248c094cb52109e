"""The long-context benchmarks: RULER, NeedleBench, LongBench and L-Eval."""
