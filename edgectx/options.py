"""What a user may ask of a run. The command line's flags are made from these fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from edgectx.checks.rag.flags import CaseOptions
from edgectx.util.flag import FilePath, flag

_WHAT, _BOARD, _LIMITS = "What to measure", "Board", "Limits"
_QUALITY, _ENGINE, _RUN, _GATE = "Quality", "Engine settings", "The run", "Gate"
_BENCH, _TUNE, _TASKS = "Bench", "What to vary", "Tasks"


@dataclass(frozen=True, kw_only=True)
class BoardOptions:
    """Which board, and how to reach it. None leaves a value to the board's profile, or the default."""

    board: FilePath = flag(_BOARD, "BOARD", "local, an address, a profile's path or name.", "local")
    address: str | None = flag(_BOARD, "ADDRESS", "Point the profile at ssh://user@host or serial:///dev/...")
    board_name: str | None = flag(_BOARD, "NAME", "What to call the board in reports and history.")
    user: str | None = flag(_BOARD, "NAME", "Who to log in as, where the address doesn't say.")
    identity: FilePath | None = flag(_BOARD, "FILE", "The SSH private key.")
    host_key: str | None = flag(_BOARD, "POLICY", "strict (default), accept-new or any.")
    password_env: str | None = flag(_BOARD, "NAME", "The environment variable that holds the password.")
    python: str | None = flag(_BOARD, "COMMAND", "The board's Python. Default: python3.")
    workdir: str | None = flag(_BOARD, "FOLDER", "Where files go on the board. Default: ~/.edgectx.")
    wait: str | float | None = flag(_BOARD, "TIME", "Wait this long for a board that is booting or busy.")
    queue: str | float | None = flag(_BOARD, "TIME", "Wait this long for a busy board, but not a dead one.")
    reconnect: str | float | None = flag(_BOARD, "TIME", "Wait this long for a lost link. Default: 90s.")
    yes: bool = flag(_BOARD, None, "Agree to a transfer that takes more than ten minutes.", False)


@dataclass(frozen=True, kw_only=True)
class LimitOptions:
    """Where a length passes. These alone can be applied again to stored samples."""

    max_ttft: str | float | None = flag(_LIMITS, "TIME", "Longest time to the first token, such as 30s.")
    max_memory: str | int | None = flag(_LIMITS, "SIZE", "Most memory for the engine, such as 2GiB.")
    max_kv: str | int | None = flag(_LIMITS, "SIZE", "Largest KV cache.")
    min_free: str | int | None = flag(_LIMITS, "SIZE", "Least memory left on the board, beside the weights.")
    min_decode: str | float | None = flag(_LIMITS, "RATE", "Slowest decoding, in tokens a second.")
    allow_swap: bool = flag(_LIMITS, None, "Do not fail a length because the engine swaps.", False)
    ttft_margin: float | None = flag(_LIMITS, "SHARE", "How near its limit is marginal. Default: 0.15.")
    max_other_cpu: float | None = flag(
        _LIMITS, "SHARE", "Taken by others, it disturbs a timing. Default: 0.1."
    )
    max_perplexity_ratio: float | None = flag(_QUALITY, "RATIO", "Against the control. Default: 1.5.")
    max_control_perplexity: float | None = flag(_QUALITY, "SHARE", "Of the vocabulary. Default: 0.01.")
    min_needle_ratio: float | None = flag(_QUALITY, "RATIO", "Against the control. Default: 0.85.")
    min_needle_control: float | None = flag(_QUALITY, "SCORE", "Below it, every length fails. Default: 0.5.")
    max_decoding_gap: float | None = flag(_QUALITY, "NATS", "Single tokens against a batch. Default: 1.")
    min_task_ratio: float | None = flag(_TASKS, "RATIO", "Against the control. Default: 0.85.")
    min_task_control: float | None = flag(_TASKS, "SCORE", "Below it, unmeasured. Default: 0.5.")
    min_task_score: float | None = flag(_TASKS, "SCORE", "From 0 to 1, whatever the control. Default: none.")
    min_case_pass: float | None = flag(_QUALITY, "SHARE", "Of your --cases, at each length. Default: 0.8.")


@dataclass(frozen=True, kw_only=True)
class TaskFlags:
    """What may be varied in a benchmark's task."""

    depths: str | None = flag(_TASKS, "LIST", "0,50,100 or linear:N or sigmoid:N. For the grid: linear:11.")
    needles: int | None = flag(_TASKS, "N", "How many to hide, where the task lets it vary.")
    needle: Sequence[str] = flag(_TASKS, "TEXT", "A statement of your own to hide. May be repeated.", ())
    question: str | None = flag(_TASKS, "TEXT", "What to ask about your --needle, or after each --prompt.")
    answer: Sequence[str] = flag(_TASKS, "TEXT", "What the answer must hold. May be repeated.", ())
    squad: FilePath | None = flag(_TASKS, "FILE", "SQuAD, for qa_1. Default: a generated stand-in.")
    hotpotqa: FilePath | None = flag(_TASKS, "FILE", "HotpotQA, for qa_2. Default: a generated stand-in.")
    data: str | None = flag(_TASKS, "PATH", "LongBench's or L-Eval's file, folder or zip. Default: the hub.")


@dataclass(frozen=True, kw_only=True)
class ExamOptions(TaskFlags, CaseOptions):
    """Of the checks that go beyond one pass."""

    samples: int | None = flag(_TASKS, "N", "Questions of a task at each length. Default: 22 for each check.")
    budget: str | float | None = flag(_TASKS, "TIME", "Board time for the questions, spread over them all.")
    curve_text: FilePath | None = flag(_TASKS, "PATH", "The curve's book or code base. Default: --corpus.")
    passages: int | None = flag(_TASKS, "N", "How many the curve reads, spread over that text. Default: 1.")


@dataclass(frozen=True, kw_only=True)
class Options(BoardOptions, LimitOptions, ExamOptions):
    """Each field is the flag of the same name. None leaves it to the board's profile, or the default.

    Lengths, sizes and times are text as on the command line ("2k", "512MiB", "30s"), or numbers of
    tokens, bytes and seconds.
    """

    model: FilePath = field(
        metadata={
            "group": _WHAT,
            "metavar": "MODEL",
            "help": "A GGUF file, a checkpoint folder, or hf:ORG/REPO[/FILE.gguf].",
        }
    )
    quant: str | None = flag(_WHAT, "TYPE", "What to quantize a checkpoint to. Default: Q4_0.")
    mmproj: FilePath | None = flag(_WHAT, "FILE", "A vision model's projector, to load and count in memory.")
    tokenizer: FilePath | None = flag(_WHAT, "FILE", "For a server: a GGUF, tokenizer.json or hf:ORG/REPO.")
    lengths: str | Sequence[str | int] | None = flag(_WHAT, "LIST", "Context lengths. Default: 2k,4k,8k.")
    no_refine: bool = flag(_WHAT, None, "Try only these lengths; do not narrow down to 256 tokens.", False)
    cold: bool = flag(_WHAT, None, "Measure every length in a process of its own (slow).", False)
    beyond_claimed: bool = flag(_WHAT, None, "Allow lengths above the one the model claims.", False)
    prompt: Sequence[FilePath] = flag(_WHAT, "FILE", "Run this text whole, in place of lengths.", ())
    system: str | None = flag(_WHAT, "TEXT", "The system message.")
    answer_tokens: int | None = flag(_WHAT, "N", "Room for the answer. Default: 64; 256 with --prompt.")

    checks: str | Sequence[str] | None = flag(
        _QUALITY, "LIST", "perplexity,needle (default), tasks such as ruler, or none."
    )
    corpus: FilePath | None = flag(_QUALITY, "PATH", "Your own prose for the prompts: a file or a folder.")
    language: str | None = flag(_QUALITY, "en|zh", "Default: the language of your text, or en.")
    seed: int | None = flag(_QUALITY, "N", "Chooses the passage and the needles. Default: 0.")

    threads: int | None = flag(_ENGINE, "N", "For prefill and decoding. Default: one for each core.")
    threads_batch: int | None = flag(_ENGINE, "N", "For prefill alone.")
    cpus: str | None = flag(_ENGINE, "LIST", "CPUs to run on, such as 4-7.")
    cache_type_k: str | None = flag(_ENGINE, "TYPE", "f16 (default), q8_0, q4_0, ...")
    cache_type_v: str | None = flag(_ENGINE, "TYPE", "As --cache-type-k.")
    flash_attn: str | bool | None = flag(_ENGINE, "on|off", "Default: on.")
    batch: int | None = flag(_ENGINE, "N", "Default: 2048.")
    ubatch: int | None = flag(_ENGINE, "N", "Default: 512.")
    gpu_layers: int | None = flag(_ENGINE, "N", "Layers on the GPU; -1 is all. Default: 0.")
    rope_freq_base: float | None = flag(_ENGINE, "BASE", "Default: the model's.")
    mmap: str | bool | None = flag(_ENGINE, "on|off", "Map the weights from their file. Default: on.")
    swa_full: str | bool | None = flag(_ENGINE, "on|off", "Full-size window cache. Default: off.")

    run_id: str | None = flag(_RUN, "ID", "Name the run. Repeat the command to resume it.")
    expect_firmware: str | None = flag(_RUN, "TEXT", "Refuse to measure unless the firmware's name has this.")
    cool_to: float | None = flag(_RUN, "CELSIUS", "Wait for the board to be this cool before each timing.")
    heat_soak: str | float | None = flag(_RUN, "TIME", "Keep the engine busy this long before each timing.")
    fresh_boot: bool = flag(_RUN, None, "Begin with the profile's power_cycle hook.", False)
    stall_timeout: str | float | None = flag(_RUN, "TIME", "No progress this long is a hang. Default: 10m.")
    lease: str | float | None = flag(_RUN, "TIME", "An abandoned job ends after this. Default: 10m.")


@dataclass(frozen=True, kw_only=True)
class GateOptions(Options):
    """A gate signs for a board, so it has no default one; and it needs `max_ttft`, or "none", here or in
    the profile."""

    require: str | int = field(
        metadata={"group": _GATE, "metavar": "LENGTH", "help": "The context that must work."}
    )
    board: FilePath = field(
        metadata={"group": _GATE, "metavar": "BOARD", "help": "local, an address, a profile's path or name."}
    )
    baseline: FilePath | None = flag(_GATE, "RUN", "Fail on a regression from this run id or exported file.")
    export: FilePath | None = flag(_GATE, "FILE", "Write this run here, as the next baseline.")
    allow_change: str | Sequence[str] | None = flag(_GATE, "LIST", "What may differ from it: model, board.")
    context_tolerance: float | None = flag(_GATE, "SHARE", "Less context than the baseline. Default: 0.1.")
    ttft_tolerance: float | None = flag(_GATE, "SHARE", "More TTFT. Default: 0.3.")
    decode_tolerance: float | None = flag(_GATE, "SHARE", "Fewer tokens a second. Default: 0.3.")
    memory_tolerance: str | int | None = flag(_GATE, "SIZE", "More memory. Default: 32MiB.")
    perplexity_tolerance: float | None = flag(_GATE, "SHARE", "More perplexity. Default: 0.05.")
    needle_tolerance: float | None = flag(_GATE, "SCORE", "A lower needle score. Default: 0.1.")
    score_tolerance: float | None = flag(_GATE, "SCORE", "A lower score in a task or cases. Default: 0.1.")


@dataclass(frozen=True, kw_only=True)
class TuneOptions(GateOptions):
    """A gate, and what may be varied to pass it. Each list has the preferred value first."""

    other_model: Sequence[FilePath] = flag(
        _TUNE, "MODEL", "Another quantization to try. May be repeated.", ()
    )
    quants: str | Sequence[str] | None = flag(_TUNE, "LIST", "For a checkpoint, such as Q8_0,Q4_0.")
    cache_types: str | Sequence[str] | None = flag(
        _TUNE, "LIST", "Default: f16,q8_0,q4_0. K/V where they differ."
    )
    ubatches: str | Sequence[int] | None = flag(_TUNE, "LIST", "Default: 512,128.")
    thread_counts: str | Sequence[int] | None = flag(_TUNE, "LIST", "Default: half the cores, and all.")


@dataclass(frozen=True, kw_only=True)
class BenchOptions:
    """Each field is the flag of the same name. None leaves it to the suite."""

    bench_id: str | None = flag(_BENCH, "ID", "Name the bench. Repeat the command to resume it.")
    resume: bool = flag(_BENCH, None, "Go on with the suite's last bench, if it left jobs undone.", False)
    deadline: str | float | None = flag(_BENCH, "TIME", "Stop after this long (6h), or at this hour (07:00).")
    baseline: str | None = flag(_BENCH, "BENCH", "Fail on a regression from this bench, or `last-pass`.")
