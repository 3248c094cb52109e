"""The parts of benchmark_speed.py. Each yields rows of a label, a figure, and the most that it may be."""
