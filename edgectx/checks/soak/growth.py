"""Whether memory grows steadily with the requests, or levels off."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

# The requests so far, and the bytes that are held after them.
Point = tuple[int, int]
# One to warm up, and one for each third.
MIN_POINTS = 4


@dataclass(frozen=True)
class Growth:
    bytes_a_request: float
    # Whether it rose in the last third; in the one before as well; and at no less than half of that pace.
    is_rising: bool
    keeps_rising: bool
    is_steady: bool
    # A smaller leak would have been lost in the noise.
    least_seen: float


def growth(points: Sequence[Point], noise_bytes: int) -> Growth | None:
    """The first quarter is left out, where buffers fill. Medians ignore a garbage collector's peaks."""
    if len(points) < MIN_POINTS:
        return None
    late = [point for point in points[1:] if point[0] >= points[-1][0] / 4]
    late = max(late, list(points[-3:]), key=len)
    thirds = [late[len(late) * third // 3 : len(late) * (third + 1) // 3] for third in range(3)]
    (first, low), (second, middle), (last, high) = (map(median, zip(*each, strict=True)) for each in thirds)
    earlier, later = (middle - low) / max(1, second - first), (high - middle) / max(1, last - second)
    is_rising = high - middle > noise_bytes
    keeps_rising = is_rising and middle - low > noise_bytes
    return Growth(
        bytes_a_request=(high - low) / max(1, last - first),
        is_rising=is_rising,
        keeps_rising=keeps_rising,
        is_steady=keeps_rising and later > earlier / 2,
        least_seen=noise_bytes / max(1, min(second - first, last - second)),
    )
