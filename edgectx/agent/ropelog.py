"""What llama.cpp's log says of RoPE scaling, for which it has no getter. No I/O here."""

from __future__ import annotations

import math
import re

from .lines import Json

SETTINGS = ("rope_scaling", "rope_scale", "yarn_orig_ctx")
LINES = "freq_scale +=|rope type +=|n_ctx_train adjusted"
# The log has six digits.
_TOLERANCE = 1e-4


def settings(log: str) -> Json:
    """None where the log is silent. Only newer builds say that they use YaRN, and none says `linear`."""
    found = re.findall(r"freq_scale += (\d+(?:[.,]\d+)?(?:e[-+]\d+)?)", log)
    if not found or not (frequency := float(found[-1].replace(",", "."))):
        return dict.fromkeys(SETTINGS)
    # A model without RoPE takes the setting, logs it, and never uses it.
    if frequency == 1 or re.search(r"rope type += -1\b", log):
        return {"rope_scaling": "none", "rope_scale": 1.0, "yarn_orig_ctx": None}
    stretched = re.findall(r"n_ctx_train adjusted to (\d{1,10})", log)
    return {
        "rope_scaling": "yarn" if stretched else None,
        "rope_scale": float(f"{1 / frequency:.5g}"),
        "yarn_orig_ctx": round(int(stretched[-1]) * frequency) if stretched else None,
    }


def contradiction(asked: Json, effective: Json) -> str | None:
    """Names a setting that the engine is known not to have applied."""
    scaling, scale, original = (asked.get(name) for name in SETTINGS)
    now_scaling, now_scale, now_original = (effective.get(name) for name in SETTINGS)
    scale = 1.0 if scaling == "none" else scale
    if scale and now_scale and not math.isclose(scale, now_scale, rel_tol=_TOLERANCE):
        return f"a RoPE scale of {scale:g} was asked for, and the engine runs with {now_scale:g}"
    if scaling == "linear" and now_scaling == "yarn":
        return "linear RoPE scaling was asked for, and the engine runs with YaRN"
    if original and now_original and not math.isclose(original, now_original, rel_tol=_TOLERANCE, abs_tol=2):
        return f"yarn_orig_ctx = {original} was asked for, and the engine runs with {now_original}"
    return None


def doubt(asked: Json, effective: Json) -> str | None:
    """Says so where YaRN was asked for, and the log shows the scale alone."""
    wants_yarn = asked.get("rope_scaling") == "yarn" or asked.get("yarn_orig_ctx")
    if wants_yarn and effective.get("rope_scale") and effective.get("rope_scaling") is None:
        return "the engine's log confirms the RoPE scale, but not that YaRN is the method"
    return None
