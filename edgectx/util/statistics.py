"""The 95% interval of a mean."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev


def student_t(count: int) -> float:
    """Student's t at 97.5% for this many values, to within 0.02 from twelve up."""
    return 1.96 + 2.5 / (count - 1)


def mean_interval(values: Sequence[float]) -> tuple[float, float]:
    count, freedom = len(values), len(values) - 1
    # The second term matters only for a handful of values.
    reach = (student_t(count) + 8.3 / freedom**3) * stdev(values) / math.sqrt(count)
    return fmean(values) - reach, fmean(values) + reach
