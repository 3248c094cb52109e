"""What a user may ask of a plan. The command line's flags are made from these fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from edgectx.options import BoardOptions
from edgectx.util.flag import FilePath, flag

_WHAT, _LIMITS, _ENGINE = "What to forecast", "Limits", "Engine settings"


@dataclass(frozen=True, kw_only=True)
class PlanOptions(BoardOptions):
    """Each field is the flag of the same name. None leaves it to the board's profile, or the default."""

    model: FilePath = field(
        metadata={
            "group": _WHAT,
            "metavar": "MODEL",
            "help": "A GGUF, its header alone, or hf:ORG/REPO/FILE.gguf.",
        }
    )
    lengths: str | None = flag(_WHAT, "LIST", "Context lengths. Default: 2k,4k,8k.")
    board: FilePath | None = flag(  # type: ignore[assignment]
        _WHAT, "BOARD", "Use this board's profile, its memory, and its stored runs for TTFT."
    )
    mmproj: str | None = flag(_WHAT, "FILE", "A vision projector, whose weights are counted.")
    image: Sequence[str] = flag(_WHAT, "FILE", "A frame, or its size, whose tokens are counted.", ())

    max_memory: str | None = flag(_LIMITS, "SIZE", "Find the largest context within this peak memory.")
    max_kv: str | None = flag(_LIMITS, "SIZE", "Find the largest context within this KV cache.")
    min_free: str | None = flag(_LIMITS, "SIZE", "With --board: the least memory to leave free on it.")
    max_ttft: str | None = flag(_LIMITS, "TIME", "With --board: the longest time to the first token.")

    cache_type_k: str | None = flag(_ENGINE, "TYPE", "f16 (default), q8_0, q4_0, ...")
    cache_type_v: str | None = flag(_ENGINE, "TYPE", "As --cache-type-k.")
    swa_full: bool = flag(_ENGINE, None, "Give window layers a full-size cache.", False)
    flash_attn: str | None = flag(_ENGINE, "on|off", "Default: on.")
    batch: int | None = flag(_ENGINE, "N", "Default: 2048.")
    ubatch: int | None = flag(_ENGINE, "N", "Default: 512. At most the batch.")
    rope_scaling: str | None = flag(_ENGINE, "none|linear|yarn", "Default: the model's, or linear.")
    rope_scale: float | None = flag(_ENGINE, "FACTOR", "Stretch the claimed length by this factor.")
    yarn_orig_ctx: str | None = flag(_ENGINE, "LENGTH", "The context that YaRN stretches.")
    mmap: str | None = flag(_ENGINE, "on|off", "Map the weights from their file. Default: on.")
    gpu_layers: int | None = flag(_ENGINE, "N", "Layers on the GPU; -1 is all. Default: 0.")
    threads: int | None = flag(_ENGINE, "N", "With --board: take TTFT from runs with this many.")
    image_min_tokens: int | None = flag(_ENGINE, "N", "Default: the projector's.")
    image_max_tokens: int | None = flag(_ENGINE, "N", "Default: the projector's.")
