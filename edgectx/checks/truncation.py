"""Judges whether a server took the whole prompt, and says how its timing was made."""

from edgectx.core.index import PRODUCT_KINDS, SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.samples import FailureCause, Kind, Target

_OF_THE_TIMING = ("timed_on", "round_trip_s", "server_ttft_s", "server_tokens", "cached_tokens", "voided")


def judge_wholeness(row: LengthResult, evidence: SampleIndex, target: Target) -> None:
    for sample in evidence.of(target):
        if sample.death is FailureCause.REFUSED and sample.kind in PRODUCT_KINDS:
            row.fail("truncated", sample.data["detail"])
        if reason := sample.data.get("truncated"):
            row.fail("truncated", reason)
        if reason := sample.data.get("unproven"):
            row.reasons["error"] = reason
    if timed := evidence.latest(target, Kind.PREFILL):
        witness = evidence.latest(target, Kind.WITNESS) or {}
        row.server = {name: timed.get(name) for name in _OF_THE_TIMING}
        row.server |= {"read": witness.get("places"), "endless": timed["answer"]["endless"]}
