"""The programs that edgectx knows: how each takes its prompt, and the patterns of its output."""

import re
from dataclasses import dataclass, replace

from edgectx.board.profile import Program
from edgectx.util.errors import InputError
from edgectx.util.schema import suggestion

# In seconds.
TTFT_UNITS = {"ttft_s": 1.0, "ttft_ms": 1e-3, "ttft_us": 1e-6}
TIMESTAMPS = ("began_ms", "first_token_ms", "ended_ms")
FIGURES = (*TTFT_UNITS, *TIMESTAMPS, "prompt_tokens", "decoded_tokens", "decode_tps")
GROUPS = ("answer", *FIGURES, "error", "too_long")
_FROM_SOURCE = "has never been run against the program, and follows its source and published logs"


@dataclass(frozen=True)
class Reader:
    name: str
    # Regular expressions with groups from `GROUPS`. The first to give a group wins.
    patterns: tuple[str, ...] = ()
    # Who applies the chat template: "host" or "program".
    template: str = "host"
    # Whether the program puts the model's BOS before the prompt by itself.
    adds_bos: bool = True
    # Whether a line end would end the prompt.
    one_line: bool = False
    # What follows the prompt in its file.
    ending: str = ""
    # Whether it writes each token at once, so that silence shows that there has been none.
    streams: bool = False
    # Whether it takes llama.cpp's settings from the environment, and logs as llama.cpp does.
    is_llama_cpp: bool = False
    # For a program that may exit before its log is written: words that show that the log is whole.
    last_words: str = ""
    # Completes "The reader ...", for one that has not been tried.
    caveat: str | None = None


_SHIPPED = (
    Reader(
        "llama-completion",
        (
            r"(?s)\A(?P<answer>.*?)(?: \[end of text\])?\s*\Z",
            r"prompt eval time = +(?P<ttft_ms>[\d.,]+) ms / +(?P<prompt_tokens>\d+) tokens",
            r" eval time = .* / +(?P<decoded_tokens>\d+) runs .* (?P<decode_tps>[\d.,]+) tokens per second",
            r"(?P<too_long>prompt is too long.*)",
            r"main ?: (?P<error>failed to eval.*|context full.*)",
        ),
        # It drops one line end from the end of a file, where a chat template has one.
        ending="\n",
        streams=True,
        is_llama_cpp=True,
        # A thread writes its log, and is not waited for.
        last_words=" total time = ",
    ),
    Reader(
        "rkllm",
        (
            r"(?s)robot: (?P<answer>.*?)(?:[IW] rkllm: |\n+user: |\Z)",
            r"Prefill +(?P<ttft_ms>[\d.]+) +(?P<prompt_tokens>\d+) ",
            r"Generate +[\d.]+ +(?P<decoded_tokens>\d+) +[\d.]+ +(?P<decode_tps>[\d.]+)",
            r"(?P<error>E rkllm: .*|rkllm init failed|\\run error)",
        ),
        template="program",
        one_line=True,
        # At the end of its input it would answer empty prompts for ever.
        ending="\nexit\n",
        caveat=_FROM_SOURCE,
    ),
    Reader(
        "genie",
        (
            r"(?s)\[(?:BEGIN|COMPLETE)\]: (?P<answer>.*?)(?:\[END\]|\Z)",
            r'"time-to-first-token":\s*\{\s*"value":\s*(?P<ttft_us>[\d.]+)',
            r'"num-prompt-tokens":\s*\{\s*"value":\s*(?P<prompt_tokens>\d+)',
            r'"num-generated-tokens":\s*\{\s*"value":\s*(?P<decoded_tokens>\d+)',
            r'"token-generation-rate":\s*\{\s*"value":\s*(?P<decode_tps>[\d.]+)',
            r"(?P<too_long>Context Size was exceeded)",
            r"(?P<error>\[ABORT\]|Failed to query.*)",
        ),
        adds_bos=False,
        caveat=_FROM_SOURCE,
    ),
    Reader(
        "litert-lm",
        (
            r"(?s)\A(?P<answer>.*?)\s*\nBenchmarkInfo:",
            r"Time to first token: (?P<ttft_s>[\d.]+) s",
            r"Prefill Turn 1: Processed (?P<prompt_tokens>\d+) tokens",
            r"Decode Turn 1: Processed (?P<decoded_tokens>\d+) tokens",
            r"Decode Speed: (?P<decode_tps>[\d.]+) tokens/sec",
            r"Error: (?P<error>[A-Z_]{4,}: .*)",
        ),
        template="program",
        caveat=_FROM_SOURCE,
    ),
    Reader(
        "executorch",
        (
            r"(?s)\A(?P<answer>.*?)\s*PyTorchObserver \{",
            r'"prompt_tokens":(?P<prompt_tokens>\d+)',
            r'"generated_tokens":(?P<decoded_tokens>\d+)',
            r'"inference_start_ms":(?P<began_ms>\d+)',
            r'"first_token_ms":(?P<first_token_ms>\d+)',
            r'"inference_end_ms":(?P<ended_ms>\d+)',
            r"(?P<too_long>Max seq length exceeded|Prompt exceeds KV cache capacity)",
        ),
        adds_bos=False,
        caveat=_FROM_SOURCE,
    ),
    Reader(
        "mnn",
        (
            r"(?s)prompt file is [^\n]*\n(?P<answer>.*?)\s*\n#{33}\nprompt tokens num",
            r"prompt tokens num = (?P<prompt_tokens>\d+)",
            r"decode tokens num = (?P<decoded_tokens>\d+)",
            r"prefill time = (?P<ttft_s>[\d.]+) s",
            r"decode speed = (?P<decode_tps>[\d.]+) tok/s",
            r"(?P<error>LLM init error|Error: .* due to internal error)",
        ),
        template="program",
        one_line=True,
        caveat=_FROM_SOURCE,
    ),
)
READERS = {each.name: each for each in _SHIPPED}


def _groups_of(pattern: str) -> set[str]:
    try:
        groups = set(re.compile(pattern).groupindex)
    except re.error as error:
        raise InputError(
            f"command.patterns: {pattern!r} is no regular expression: {error}.",
            "Write it as Python's re module takes it, between TOML's single quotes.",
        ) from error
    if not groups:
        raise InputError(
            f"command.patterns: {pattern!r} names nothing.", "Name what it finds, as in (?P<ttft_ms>[0-9.]+)."
        )
    if unknown := sorted(groups - set(GROUPS)):
        raise InputError(
            f"command.patterns: no figure is named {unknown[0]!r}.", suggestion(unknown[0], GROUPS)
        )
    return groups


def reader_for(program: Program) -> Reader:
    """The shipped one, with the profile's own keys laid over it."""
    if program.kind and program.kind not in READERS:
        raise InputError(
            f"command.kind: no reader is named {program.kind!r}.", suggestion(program.kind, READERS)
        )
    shipped = READERS.get(program.kind or "", Reader("own patterns"))
    given = program.model_dump(
        include={"template", "adds_bos", "one_line", "ending", "streams"}, exclude_none=True
    )
    reader = replace(shipped, patterns=(*program.patterns, *shipped.patterns), **given)
    groups = {group for pattern in reader.patterns for group in _groups_of(pattern)}
    timed = groups & TTFT_UNITS.keys() or {"began_ms", "first_token_ms"} <= groups
    if not ("answer" in groups and timed):
        raise InputError(
            "the profile's [command] does not say where the program prints its answer and its TTFT.",
            f"Set kind to one of {', '.join(READERS)}; or give patterns with the groups answer and ttft_ms.",
        )
    return reader
