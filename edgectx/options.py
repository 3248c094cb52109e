"""What a user may ask of a run. The command line's flags are made from these fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from edgectx.checks.registry import CheckFlags
from edgectx.metrics.metric import CONTEXT_TOLERANCE
from edgectx.metrics.registry import MetricFlags
from edgectx.util.flag import FilePath, Scope, flag

_WHAT, _BOARD = "What to measure", "Board"
_QUALITY, _ENGINE, _RUN, _GATE = "Quality", "Engine settings", "The run", "Gate"
_BENCH, _TUNE = "Bench", "What to vary"


@dataclass(frozen=True, kw_only=True)
class BoardOptions:
    """Which board, and how to reach it. None leaves a value to the board's profile, or the default."""

    board: FilePath = flag(_BOARD, "BOARD", "local, an address, a profile's path or name.", "local")
    address: str | None = flag(_BOARD, "ADDRESS", "Point the profile at an ssh://, adb:// or serial:// one.")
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
class LimitOptions(CheckFlags, MetricFlags):
    """Where a length passes. These alone can be applied again to stored samples."""

    SCOPE = Scope.LIMIT


@dataclass(frozen=True, kw_only=True)
class Options(BoardOptions, LimitOptions):
    """Each field is the flag of the same name. None leaves it to the board's profile, or the default.

    Lengths, sizes and times are text as on the command line ("2k", "512MiB", "30s"), or numbers of
    tokens, bytes and seconds.
    """

    SCOPE = Scope.RUN

    model: FilePath = field(
        metadata={
            "group": _WHAT,
            "metavar": "MODEL",
            "help": "A GGUF file, a checkpoint folder, or hf:ORG/REPO[/FILE.gguf].",
        }
    )
    quant: str | None = flag(_WHAT, "TYPE", "What to quantize a checkpoint to. Default: Q4_0.")
    mmproj: FilePath | None = flag(_WHAT, "FILE", "A vision model's projector. Default: found for --image.")
    image: Sequence[FilePath] = flag(_WHAT, "FILE", "A frame in every timed prompt, or a size: 640x480.", ())
    image_tokens: int | None = flag(
        _WHAT, "N", "For a server: an image's tokens, if it has no GGUF projector."
    )
    chat_template: FilePath | None = flag(_WHAT, "FILE", "A Jinja template, in place of the model's own.")
    tokenizer: FilePath | None = flag(_WHAT, "FILE", "For a server: a GGUF, tokenizer.json or hf:ORG/REPO.")
    lengths: str | Sequence[str | int] | None = flag(_WHAT, "LIST", "Context lengths. Default: 2k,4k,8k.")
    no_refine: bool = flag(_WHAT, None, "Try only these lengths; do not narrow down to 256 tokens.", False)
    cold: bool = flag(_WHAT, None, "Measure every length in a process of its own (slow).", False)
    beyond_claimed: bool = flag(_WHAT, None, "Allow lengths above the one the model claims.", False)
    prompt: Sequence[FilePath] = flag(_WHAT, "FILE", "Run this text whole, in place of lengths.", ())
    system: str | None = flag(_WHAT, "TEXT", "The system message.")
    system_file: FilePath | None = flag(_WHAT, "FILE", "A file that holds the system message.")
    answer_tokens: int | None = flag(_WHAT, "N", "Room for the answer. Default: 64; 256 with --prompt.")

    checks: str | Sequence[str] | None = flag(
        _QUALITY, "LIST", "perplexity,needle,fidelity (default), chat, tasks like ruler, or none."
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
    rope_scaling: str | None = flag(
        _ENGINE, "none|linear|yarn", "How to stretch the context. Default: the model's, or linear."
    )
    rope_scale: float | None = flag(_ENGINE, "FACTOR", "Stretch the context, and the claim, by this factor.")
    yarn_orig_ctx: str | int | None = flag(
        _ENGINE, "LENGTH", "The context that YaRN stretches. Default: the model's."
    )
    mmap: str | bool | None = flag(
        _ENGINE, "on|off", "Map the weights from their file. Default: as llama.cpp chooses."
    )
    swa_full: str | bool | None = flag(_ENGINE, "on|off", "Full-size window cache. Default: off.")
    image_min_tokens: int | None = flag(_ENGINE, "N", "Scale an image up to this. Default: the projector's.")
    image_max_tokens: int | None = flag(
        _ENGINE, "N", "Scale an image down to this. Default: the projector's."
    )
    mmproj_offload: str | bool | None = flag(
        _ENGINE, "on|off", "Projector on the GPU. Default: as the layers."
    )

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

    SCOPE = Scope.GATE

    require: str | int = field(
        metadata={"group": _GATE, "metavar": "LENGTH", "help": "The context that must work."}
    )
    board: FilePath = field(
        metadata={"group": _GATE, "metavar": "BOARD", "help": "local, an address, a profile's path or name."}
    )
    baseline: FilePath | None = flag(_GATE, "RUN", "Fail on a regression from this run id or exported file.")
    export: FilePath | None = flag(_GATE, "FILE", "Write this run here, as the next baseline.")
    allow_change: str | Sequence[str] | None = flag(_GATE, "LIST", "What may differ from it: model, board.")
    context_tolerance: float | None = CONTEXT_TOLERANCE.flag()


@dataclass(frozen=True, kw_only=True)
class TuneOptions(GateOptions):
    """A gate's limits, and what may be varied within them. Each list has the preferred value first."""

    require: str | int | None = flag(  # type: ignore[assignment]
        _GATE, "LENGTH", "The context that must work. Default: find the most that does."
    )
    other_model: Sequence[FilePath] = flag(
        _TUNE, "MODEL", "Another quantization to try. May be repeated.", ()
    )
    quants: str | Sequence[str] | None = flag(_TUNE, "LIST", "For a checkpoint, such as Q8_0,Q4_0.")
    cache_types: str | Sequence[str] | None = flag(
        _TUNE, "LIST", "Default: f16,q8_0,q4_0. K/V where they differ."
    )
    ubatches: str | Sequence[int] | None = flag(_TUNE, "LIST", "Default: 512,128.")
    image_limits: str | Sequence[int] | None = flag(
        _TUNE, "LIST", "For --image-max-tokens. Default: 1024,256."
    )
    thread_counts: str | Sequence[int] | None = flag(_TUNE, "LIST", "Default: half the cores, and all.")


@dataclass(frozen=True, kw_only=True)
class BenchOptions:
    """Each field is the flag of the same name. None leaves it to the suite."""

    bench_id: str | None = flag(_BENCH, "ID", "Name the bench. Repeat the command to resume it.")
    resume: bool = flag(_BENCH, None, "Go on with the suite's last bench, if it left jobs undone.", False)
    deadline: str | float | None = flag(_BENCH, "TIME", "Stop after this long (6h), or at this hour (07:00).")
    baseline: str | None = flag(_BENCH, "BENCH", "Fail on a regression from this bench, or `last-pass`.")
