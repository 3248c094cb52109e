"""Enters a soak's figures in a row, and fails the row."""

from collections.abc import Iterator

from edgectx.checks.chat.flags import MAX_DRIFT
from edgectx.checks.drift import drift
from edgectx.checks.longer import holds_up
from edgectx.checks.soak.flags import MAX_SLOWDOWN
from edgectx.checks.soak.soak import AFTER, AGAIN, BEFORE, FULL, Round, Soak
from edgectx.core.results import LengthResult
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.metrics import ttft
from edgectx.metrics.free import MIN_FREE
from edgectx.metrics.memory import MAX_MEMORY
from edgectx.metrics.timings import timing_of
from edgectx.util.units import counted, format_size, format_wait

NAME, GROWTH_FIELD, SLOWDOWN_FIELD = "soak", "growth_bytes_per_request", "slowdown"
# Further into an answer, a near tie may part two sound ones.
_OPENING_CHARACTERS = 12


def _room(soak: Soak) -> tuple[int, str, str] | None:
    """The bytes that the engine may still take, the name of the limit that it then meets, and its words."""
    settings, last = soak.index.settings, soak.rounds[-1]
    rooms = []
    if (limit := MAX_MEMORY.of(settings)) and "memory" in last:
        rooms.append((limit - last["memory"]["peak_bytes"], "memory", f"the limit of {format_size(limit)}"))
    if (available := last["conditions"].get("lowest_available_bytes")) is not None:
        floor = MIN_FREE.of(settings)
        words = f"the floor of {format_size(floor)} free" if floor else "the end of the board's memory"
        rooms.append((available - (floor or 0), "free" if floor else "leak", words))
    return min(rooms, default=None)


def _until_full(soak: Soak, bytes_a_request: float) -> Json | None:
    if not (room := _room(soak)):
        return None
    requests = max(0, int(room[0] / bytes_a_request))
    return {"requests": requests, "seconds": requests * soak.seconds / soak.requests, "limit": room[2]}


def _temperature_c(each: Round) -> float | None:
    highest: float | None = each["conditions"].get("highest_temperature_c")
    return highest


def _heat(soak: Soak) -> str:
    start, end = soak.rounds[0]["conditions"].get("start_temperature_c"), _temperature_c(soak.rounds[-1])
    throttled = ", throttled" if soak.rounds[-1]["conditions"].get("throttled") else ""
    return f", from {start:.0f} to {end:.0f} C{throttled}" if start and end else throttled


def faults_of_any_length(soak: Soak) -> Iterator[tuple[str, str]]:
    """What a shorter context would not cure, each by its name in `failed`."""
    if soak.next_kind and holds_up(soak.index, soak.length):
        return
    settings, growth = soak.index.settings, soak.leak
    after = f"after {counted(soak.requests, 'request')} in {format_wait(soak.seconds)}"
    if growth:
        full = _until_full(soak, growth.bytes_a_request)
        when = (
            f", and reaches {full['limit']} in about {full['requests']} more "
            f"({format_wait(full['seconds'])} at this pace)"
            if full and full["requests"]
            else ""
        )
        yield "leak", f"{after}, memory still grows by {format_size(growth.bytes_a_request)} a request{when}"
    yield from _full_prompt_cache(soak)
    if soak.is_slower and (slower := soak.slowdown):
        words = slower.metric.unit.words
        fell = f"{after}, {slower.metric.label} has gone from {words(slower.start)} to {words(slower.end)}"
        limit = f"{slower.share:.0%} of the speed is lost, over the limit of {MAX_SLOWDOWN.of(settings):.0%}"
        yield "slowdown", soak.timing(-1).with_cause(f"{fell}{_heat(soak)}: {limit}")
    if isinstance(moved := change_of_answer(soak), str):
        yield "drift", f"{after}, the same prompt gets another answer: {moved}"


def change_of_answer(soak: Soak) -> str | Unmeasured | None:
    """How the answer to one prompt has changed through the soak, if it has by more than rounding can."""
    first, again, last = map(soak.turn, (BEFORE, AGAIN, AFTER))
    if not (first and last):
        return None
    if found := drift(first, last):
        line = found.line(MAX_DRIFT.of(soak.index.settings))
        moved = f"it has moved by {found.distance:.2f} nats, over the limit of {line:.2f}"
        return moved if found.distance > line else None
    if not again or again["text"] != first["text"]:
        return Unmeasured("the server gives no probabilities, and does not repeat its answers")
    was, now = (each["text"].strip()[:_OPENING_CHARACTERS] for each in (first, last))
    return None if was == now else f"it began {was!r} twice, and now begins {now!r}"


def _full_prompt_cache(soak: Soak) -> Iterator[tuple[str, str]]:
    """A bounded cache that is still filling is judged as it will be once it is full."""
    caches = [cache for each in soak.rounds if (cache := each.get("prompt_cache"))]
    if not (caches and caches[-1]["limit_bytes"] and caches[-1]["bytes"] and (room := _room(soak))):
        return
    held, limit = max(cache["bytes"] for cache in caches), caches[-1]["limit_bytes"]
    has_levelled_off = len(caches) >= 4 and held <= max(
        cache["bytes"] for cache in caches[: len(caches) // 2]
    )
    if not has_levelled_off and limit - held > room[0]:
        yield (
            room[1],
            f"the server's cache of earlier prompts holds {format_size(held)}, and will grow to "
            f"{format_size(limit)}, past {room[2]}; llama-server's --cache-ram bounds it",
        )


def _rounds(soak: Soak) -> Iterator[Json]:
    seconds, requests = 0.0, 0
    for each in soak.rounds:
        seconds, requests = seconds + each["seconds"], requests + each["requests"]
        yield {
            "seconds": round(seconds, 2),
            "requests": requests,
            "held_bytes": each.get("memory", {}).get("held_bytes"),
            "turn_ttft_s": each["turn_ttft_s"],
            "decode_tps": each["decode_tps"],
            "temperature_c": _temperature_c(each),
        }


def _enter(soak: Soak, row: LengthResult) -> None:
    growth, slowdown, full = soak.growth, soak.slowdown, soak.turn(FULL)
    if growth:
        row.enter(GROWTH_FIELD, round(growth.bytes_a_request))
    else:
        seen = "trace" in soak.rounds[0]
        row.unmeasured[GROWTH_FIELD] = (
            "the soak ended too soon" if seen else "the board's memory can't be seen"
        )
    if slowdown:
        row.enter(SLOWDOWN_FIELD, round(slowdown.share, 3))
    later = (each["worst_ttft_s"] for each in soak.rounds if each["worst_ttft_s"])
    figures = {
        "requests": soak.requests,
        "conversations": sum(each["conversations"] for each in soak.rounds),
        "seconds": round(soak.seconds, 2),
        GROWTH_FIELD: row.get(GROWTH_FIELD),
        "least_leak_bytes": growth and round(growth.least_seen),
        "until_full": _until_full(soak, growth.bytes_a_request) if growth and soak.leak else None,
        SLOWDOWN_FIELD: row.get(SLOWDOWN_FIELD),
        "worst_ttft_s": max(later, default=None),
        "cold_ttft_s": full and full["ttft_s"],
        "prompt_cache": soak.rounds[-1].get("prompt_cache"),
    }
    row.enter(NAME, figures | {"rounds": list(_rounds(soak))})


def judge_soak(soak: Soak, row: LengthResult) -> None:
    """At the soak's own length."""
    settings = soak.index.settings
    if soak.rounds:
        _enter(soak, row)
    after = f"{format_wait(soak.seconds)} into the soak"
    if death := soak.death:
        row.fail(death.fails_as, f"{death.detail}, {after}, after {counted(soak.requests, 'request')}")
    if soak.refused:
        row.fail(NAME, f"a request fails {after} ({soak.refused})")
    if soak.breach:
        number, metric, value = soak.breach
        reason = metric.beyond_words(value, metric.limit_in(settings), f", {after}{_heat(soak)},")
        row.fail(metric.name, soak.timing(number).with_cause(reason))
    limit_s = ttft.MAX_TTFT.of(settings)
    if isinstance(moved := change_of_answer(soak), Unmeasured) and MAX_DRIFT.name in settings.named:
        row.reasons["error"] = f"--max-drift is set, and {moved.reason}"
    if (full := soak.turn(FULL)) and limit_s and not soak.next_kind:
        if full["ttft_s"] > limit_s:
            reason = ttft.METRIC.beyond_words(full["ttft_s"], limit_s, f", at the soak's end{_heat(soak)},")
            row.fail(ttft.METRIC.name, timing_of(soak.index, FULL, full).with_cause(reason))
        elif "warm" in full:
            row.reasons["error"] = f"TTFT after the soak could not be timed cold: {full['warm']}"
