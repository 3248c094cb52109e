"""What a server's log says of the model that it has loaded. No I/O here."""

import re

from edgectx.agent import enginelog, ropelog
from edgectx.core.sample_data import Json
from edgectx.engines.server.dialects.registry import DIALECTS
from edgectx.util.units import MIB, format_size

_LOADS = "loaded meta data"
# For grep on the board: the whole log may be megabytes.
LINES_OF_INTEREST = (
    f"{_LOADS}|buffer size|: size = |flash_attn|freq_base +=|offloaded|SWA KV cache|n_threads =|n_u?batch +="
    f"|{ropelog.LINES}|Flash Attention|prompt cache (is )?(en|dis)abled|"
    + "|".join([*enginelog.QUALITY_WARNINGS, *filter(None, (each.log_lines for each in DIALECTS.values()))])
)


def _real_loads(log: str, only_the_last: bool) -> str:
    """llama-server first loads the model on paper, to fit it to the memory, and logs buffers of no size."""
    loads = [part for part in log.split(_LOADS) if any(enginelog.buffers(part).get("model", {}).values())]
    return "\n".join(loads[-1:] if only_the_last else loads)


def _number(pattern: str, log: str) -> int | None:
    found = re.findall(pattern, log)
    return int(found[-1]) if found else None


def prompt_cache_limit(log: str) -> str | None:
    """How far llama-server's cache of prompts may grow. "" if it is off, None if the log is silent."""
    said = re.findall(r"prompt cache (?:is )?(?:disabled|enabled, size limit: (no limit|\d{1,9} MiB))", log)
    if not said or said[-1] in ("", "no limit"):
        return said[-1] and "without limit" if said else None
    return f"to {format_size(int(said[-1].split()[0]) * MIB)}"


def prompt_cache_state(log: str) -> Json | None:
    """What llama-server's cache of prompts last held, and its limit. That is None if it has none."""
    said = re.findall(r"cache state: \d+ prompts, (\d{1,9})[.,](\d+) MiB \(limits: (\d{1,9})", log)
    if not said:
        return None
    whole, fraction, limit = said[-1]
    return {"bytes": round(float(f"{whole}.{fraction}") * MIB), "limit_bytes": int(limit) * MIB or None}


def read_log(log: str, fresh: bool) -> Json:
    """In a `fresh` log every load belongs to this start, as a draft model's does. None where it is silent."""
    loads, projector = enginelog.split_off_projector(_real_loads(log, only_the_last=not fresh))
    settings = enginelog.settings(loads) | ropelog.settings(loads)
    effective = (settings if loads else dict.fromkeys(settings)) | {
        "model_layers": _number(r"offloaded \d+/(\d{1,9})", loads),
        "threads": _number(r"n_threads = (\d{1,9})", log),
        "threads_batch": _number(r"n_threads_batch = (\d{1,9})", log),
        "batch": _number(r"n_batch += (\d{1,9})", loads),
        "ubatch": _number(r"n_ubatch += (\d{1,9})", loads),
    }
    return {
        "effective": effective,
        "kv_bytes": enginelog.kv_bytes(loads)
        or next(filter(None, (each.kv_bytes(log) for each in DIALECTS.values())), None),
        "image_buffer_bytes": enginelog.image_buffer_bytes(projector),
        "buffers": enginelog.buffers(loads),
        "device_bytes": enginelog.device_bytes(enginelog.buffers(loads))
        + enginelog.device_bytes(enginelog.buffers(projector)),
        "warnings": enginelog.quality_warnings(log),
        "repacked_bytes": enginelog.repacked_bytes(loads) if effective["mmap"] else 0,
    }
