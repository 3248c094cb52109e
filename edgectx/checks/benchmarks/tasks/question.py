"""One prompt with what is expected of its answer."""

from dataclasses import dataclass

from edgectx.core.sample_data import Json


@dataclass(frozen=True)
class Question:
    """Plain data. `metric` and `expected` are all that scoring needs."""

    # Unique within a task and a length. At another length the same id has the same needles.
    id: str
    message: str
    # The opening words of the answer, which go after the template's assistant marker.
    answer_prefix: str
    metric: str
    # "answers", and what else the metric needs: see scoring/expected.py.
    expected: Json
    # With the template and the prefix.
    prompt_tokens: int
    answer_tokens: int
    # The share of the filler that comes before the first needle, from 0 to 100.
    depth: float | None = None
    # The statements that were planted in the filler.
    needles: tuple[str, ...] = ()
    # The data set's own class of length, such as "4-8k".
    group: str | None = None
    # What had to change for it to fit this length.
    remark: str | None = None
