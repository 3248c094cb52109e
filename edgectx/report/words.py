"""The names that JSON has for limits, failures and figures, as a person would say them."""

from collections.abc import Iterable, Sequence

from edgectx.checks.loaded import FIGURES
from edgectx.core.results import LengthResult

_FAILURES = {
    "ttft": "TTFT",
    "turn_ttft": "turn TTFT",
    "slots_ttft": "TTFT with every slot busy",
    "decode": "decode speed",
    "kv": "KV size",
    "free": "free memory",
    "oom": "an OOM kill",
    "alloc": "a failed allocation",
    "swap": "swapping",
    "truncated": "truncation",
    "end_of_turn": "end of turn",
    "perplexity_curve": "the perplexity curve",
}
_FIELDS = (
    {"prompt_tokens": "prompt size"}
    | {metric.field: _FAILURES.get(metric.name, metric.label) for metric in FIGURES}
    | {metric.ratio_field: f"{metric.label} ratio" for metric in FIGURES if metric.ratio_field}
    | {"peak_memory_bytes": "peak memory"}
)


def in_words(name: str) -> str:
    """A name that the user typed, such as a task's, stays as it is."""
    return _FAILURES.get(name) or _FIELDS.get(name, name)


def listed(words: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def named(names: Iterable[str]) -> str:
    """For a table's cell."""
    return ", ".join(dict.fromkeys(map(in_words, names)))


def in_a_sentence(names: Iterable[str], last: str = "and") -> str:
    return listed(list(map(in_words, names)), last)


def reason_words(reason: str) -> str:
    """Why a figure is absent. The stored reason names the failures as JSON does."""
    reason = reason.replace("stopped at the ttft limit", "stopped at the TTFT limit")
    start, failed_by, names = reason.partition("the length had failed by ")
    return f"{start}{failed_by}{named(names.split(', '))}" if failed_by else reason


def status_words(row: LengthResult) -> str:
    """JSON has `not_run` for every length without a result, though it may have figures."""
    if row.status != "not_run":
        return row.status
    asked = any(exam["asked"] for exam in row.exams.values())
    measured = asked or row.deaths or row.load_s is not None or row.prompt_tokens or row.kv_bytes
    return "partly measured" if measured else "not run"
