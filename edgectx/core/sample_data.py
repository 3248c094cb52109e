"""What the host reads from a measured sample. The keys are stored: see docs/formats.md.

A key that is `NotRequired` comes from only some engines, or is absent from older runs.
"""

from typing import Any, NotRequired, TypedDict

Json = dict[str, Any]


class StepData(TypedDict):
    # The board during the step: elapsed time, available memory, swap, processor time and sensors.
    conditions: Json
    # The engine's process at the step's end, with its peak so far.
    memory: NotRequired[Json]
    # Why `memory` is absent.
    memory_unknown: NotRequired[str | None]
    # How many prompt tokens the engine evaluated.
    evaluated: NotRequired[int]
    # If it encoded images: how many, and its seconds in preprocessing and in the encoder.
    images: NotRequired[Json]
    # Of a timing: `source`, `idle_w`, `decode_w`, and the `curve` of joules or why it is `unknown`.
    energy: NotRequired[Json]
    # Why the engine can't have read the whole prompt, or why that could not be shown.
    truncated: NotRequired[str]
    unproven: NotRequired[str]
    # What the verdict can't vouch for, each with the reason.
    unchecked: NotRequired[dict[str, str]]


class LoadData(StepData):
    load_s: float | None
    kv_bytes: int | None
    # The sizes of the engine's buffers, by purpose and device.
    buffers: Json
    # The settings as the engine read them back.
    effective: Json
    forecast: NotRequired[Json | None]
    # Whether the engine keeps memory on a GPU.
    device_memory: NotRequired[bool]


class PrefillData(StepData):
    prompt_tokens: int
    prompt_sha256: str
    # None if it was stopped.
    ttft_s: float | None
    # The name of the limit at which it was stopped.
    stopped: str | None
    # The tokens read, and the seconds that they took.
    reached: tuple[int, float]
    # Tokens, seconds and peak memory after each batch. Absent from a length that was read off a longer one.
    curve: NotRequired[list[list[float]]]


class AnswerData(StepData):
    text: str
    tokens: NotRequired[list[int]]
    # The number of tokens before the end of the turn. None if the room ran out first.
    ended_at: int | None
    # False if a logit was NaN or infinite.
    finite: bool
    decode_tps: float | None
    # Whether `decode_tps` is None only because the answer came too quickly to be timed.
    too_quick: NotRequired[bool]
    # A turn marker that the answer wrote and went on past.
    turn_marker: NotRequired[str]


class ScoredData(StepData):
    """None stands for a value that isn't finite."""

    # Of each scored token.
    logprobs: list[float | None]
    # Of the most likely token at each of those places.
    best_logprobs: NotRequired[list[float | None]]
    # Where other tokens are watched: the likeliest token at each place, and by name their packed values.
    best_tokens: NotRequired[list[int]]
    watched: NotRequired[dict[str, str]]
    # In their place, from an engine that can only list its own likeliest: each one's id and log-probability.
    listed: NotRequired[list[list[tuple[int, float]] | None]]
