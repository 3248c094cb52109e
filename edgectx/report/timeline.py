"""A run's readings over time. The steps stand end to end, and the time between them is left out."""

import math
from collections.abc import Iterator, Sequence

from edgectx.core.index import SampleIndex
from edgectx.core.kinds import LOAD
from edgectx.core.samples import Sample
from edgectx.metrics.memory import counted_peaks
from edgectx.util.units import MIB

Point = tuple[float, float]
# The places in a trace's point, after its seconds and the engine's resident memory.
AVAILABLE_MIB, TEMPERATURE_C = 2, 3


def _traced(samples: Sequence[Sample]) -> Iterator[tuple[Sample, float, float]]:
    """Each step that has readings, with when it began and ended."""
    began_s = 0.0
    for sample in samples:
        if trace := sample.data.get("trace"):
            yield sample, began_s, began_s + trace[-1][0]
            began_s += trace[-1][0]


def readings(samples: Sequence[Sample], place: int) -> list[Point]:
    return [
        (began_s + point[0], point[place])
        for sample, began_s, _ in _traced(samples)
        for point in sample.data["trace"]
        if point[place] is not None
    ]


def peak_memory_mib(index: SampleIndex) -> list[Point]:
    """The figure that the memory limit is held against, after each step that counts. NaN parts the processes.

    A trace's resident memory is another figure: it has repacked weights twice, and edgectx's own scoring.
    """
    peaks = {id(sample): size for sample, size in counted_peaks(index)}
    points: list[Point] = []
    for sample, _, ended_s in _traced(index.samples):
        if sample.kind is LOAD and points:
            points.append((ended_s, math.nan))
        if id(sample) in peaks:
            points.append((ended_s, peaks[id(sample)] / MIB))
    return points
