"""The metrics of RULER, NeedleBench, LongBench and L-Eval. `metrics.score_answer` is the way in."""
