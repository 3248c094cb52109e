"""Checks an export's samples against its own result, to find a file that was edited.

A later edgectx may judge the same samples more strictly. So figures must agree, since they are read from the
samples and no rule changes them, but the verdict need only be no kinder than the file's own.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from edgectx.core.kinds import TIMED_KINDS
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json
from edgectx.core.samples import Sample
from edgectx.store.export import Export, says_it_passed

_OF_THE_RUN = ("started_at", "model", "board", "runtime", "prompts", "settings")
_OF_A_LENGTH = (
    *("prompt_tokens", "prompt_sha256", "load_s", "ttft_s", "ttft_samples_s", "decode_tps"),
    *("decode_samples_tps", "kv_bytes", "perplexity", "perplexity_ratio", "answer", "controls"),
)
# A later edgectx may work these out otherwise. Every export that has them also has a SHA-256.
_BY_A_RULE = ("free_bytes",)
_OF_A_QUESTION = ("id", "answer", "score")
# Format 1 counted these requests alone in a length's peak memory.
_FIRST_REQUESTS = TIMED_KINDS


def _differences(said: Any, found: Any, name: str) -> Iterator[str]:
    """Where the samples give something else than the result says. They may give more fields."""
    if isinstance(said, dict) and isinstance(found, dict):
        for key, value in said.items():
            yield from _differences(value, found.get(key), f"{name}.{key}".lstrip("."))
    elif isinstance(said, list) and isinstance(found, list | tuple) and len(said) == len(found):
        for one, other in zip(said, found, strict=True):
            yield from _differences(one, other, name)
    # Another machine's exp() may differ in the last bit.
    elif said != found and not (type(said) is type(found) is float and math.isclose(said, found)):
        yield f"{name} is {said!r:.60} in its result, and {found!r:.60} by its samples"


def _only(fields: Json, names: Sequence[str]) -> Json:
    return {name: fields[name] for name in names if name in fields}


def _first_peaks(row: LengthResult, samples: Sequence[Sample]) -> set[int]:
    """The peak of the first requests: the engine's own, and with GPU layers the fall in available memory."""
    resident, fall = 0, 0
    for sample in samples:
        if sample.target == row.target and sample.cold and sample.kind in _FIRST_REQUESTS:
            seen = sample.data.get("conditions") or {}
            before, lowest = (
                seen.get(f"{name}_bytes") or 0 for name in ("available_before", "lowest_available")
            )
            resident = max(resident, (sample.data.get("memory") or {}).get("peak_bytes") or 0)
            fall = max(fall, before - lowest)
    return {resident, max(resident, fall)}


def _of_a_length(said: Json, row: LengthResult, samples: Sequence[Sample]) -> Iterator[str]:
    names = (name for name in (*_OF_A_LENGTH, *row.more) if name not in _BY_A_RULE)
    expected = {name: said[name] for name in names if said.get(name) is not None}
    expected["scores"] = {name: score for name, score in said["scores"].items() if score is not None}
    if len(row.deaths) < len(said["deaths"]):
        expected["deaths"] = said["deaths"]
    expected["exams"] = {
        name: {"each": [_only(question, _OF_A_QUESTION) for question in exam["each"]]}
        for name, exam in said.get("exams", {}).items()
    }
    if (peak := said["peak_memory_bytes"]) is not None and peak not in _first_peaks(row, samples):
        expected["peak_memory_bytes"] = peak
    if row.status == "pass":
        expected["status"] = said["status"]
    return _differences(expected, asdict(row) | row.more, "")


def disagreements(export: Export, result: Result) -> Iterator[str]:
    """Each way in which the file differs from the result that its samples give, in words."""
    said, rows = export.result, {(row.context, row.prompt): row for row in result.lengths}
    for length in said["lengths"]:
        context, prompt = length["context"], length["prompt"]
        row = rows.pop((context, prompt), LengthResult(context=context, prompt=prompt))
        yield from (f"at {context}, {each}" for each in _of_a_length(length, row, export.record.samples))
    yield from (f"its result lacks the length {row.context}" for row in rows.values() if row.ttft_s)
    expected = _only(said, _OF_THE_RUN) | {"cost": _only(said["cost"], ["prefill_tokens"])}
    if (result.verdict.max_context or 0) > ((reached := said["verdict"]["max_context"]) or 0):
        expected["verdict"] = {"max_context": reached}
    yield from _differences(expected, result.to_json(), "")
    if result.exit_code == 0 and not says_it_passed(said):
        yield "its samples pass, and its result does not"
    if not export.digest_matches:
        yield "it does not match its own SHA-256"
