"""What a run keeps of its flags and its model's header, so that its advice can be derived again."""

import math
import os
import re
from dataclasses import Field
from typing import Any

from edgectx.core.sample_data import Json
from edgectx.core.settings import Runtime
from edgectx.engines.registry import engine_for
from edgectx.model.facts import Model
from edgectx.model.outline import read_first_metadata, read_outline
from edgectx.model.tensors import QUANT_KINDS, quantized_bytes
from edgectx.options import Options
from edgectx.run.request import RunRequest
from edgectx.util.flag import Scope, flags_of

# These name one run, or belong to its comparison with another.
_NOT_REPEATED = {"run_id", "baseline", "export", "allow_change", "require"}
_LONGEST_TEXT = 64
# A URL with a password, or a web address with a user or a query.
_MAY_HOLD_A_SECRET = re.compile(r"\s*(\w+://[^/]*:[^/]*@|https?://([^/]*@|.*\?))", re.IGNORECASE)
# What stands for the bytes of a file's name that are not UTF-8. JSON can't hold it.
_NOT_TEXT = re.compile("[\ud800-\udfff]")


def _word(field: Field[Any], value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int | float) and field.metadata["metavar"] == "SIZE":
        return f"{value}B"
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def given_flags(options: Any) -> dict[str, list[str]]:
    """By a flag's name, each value that it was given, as on a command line. A switch has none."""
    flags: dict[str, list[str]] = {}
    for field in flags_of(options):
        value = getattr(options, field.name)
        if field.name in _NOT_REPEATED or field.metadata.get("scope") is Scope.GATE or value is None:
            continue
        if field.metadata["metavar"] is None:
            flags |= {field.name: []} if value else {}
        elif field.default == () and isinstance(value, list | tuple):
            flags |= {field.name: [_word(field, each) for each in value]} if value else {}
        else:
            flags[field.name] = [_word(field, value)]
    return flags


def _repeatable_flags(options: Options) -> dict[str, list[str]]:
    """None at all if one of them can't be stored: a command without it would be another command."""
    # `ask` hands its run a case and an index that no flag can name.
    if any(not field.metadata for field in flags_of(options)):
        return {}
    flags = given_flags(options)
    words = [word for values in flags.values() for word in values]
    # --python is a command, which may set a variable.
    secret = any(map(_MAY_HOLD_A_SECRET.match, words)) or "=" in (options.python or "")
    return {} if secret or any(map(_NOT_TEXT.search, words)) else flags


def _is_small(value: Any) -> bool:
    if isinstance(value, list):
        return all(isinstance(each, int) for each in value)
    if isinstance(value, str):
        return len(value) <= _LONGEST_TEXT
    return isinstance(value, int | float) and math.isfinite(value)


def _header(model: Model) -> Json:
    if not model.is_gguf:
        return {}
    own = f"{model.architecture}."
    keys = {key: value for key, value in model.metadata.items() if key.startswith(own) and _is_small(value)}
    if tokens := model.metadata.get("tokenizer.ggml.tokens"):
        keys[f"{own}vocab_size"] = len(tokens)
    header: Json = {"metadata": {"general.architecture": model.architecture, **keys}}
    outline = read_outline(str(model.files[0].path))
    if outline.tensors:
        quantized = {quant: quantized_bytes(outline.tensors, quant) for quant in QUANT_KINDS}
        header |= {"weights_bytes": outline.weights_bytes, "quantized_bytes": quantized}
    if model.projector:
        projector = read_first_metadata(str(model.projector.path))
        header["projector_type"] = str(
            projector.get("clip.projector_type") or projector.get("clip.vision.projector_type")
        )[:_LONGEST_TEXT]
    return header


def origin_of(request: RunRequest, model: Model) -> Json:
    """The fields of a `Run` that say where it came from."""
    profile = request.board.profile
    lines = " ".join(engine_for(profile).described(profile).values())
    return {
        "flags": _repeatable_flags(request.options),
        "placeholders": [name for name in Runtime.model_fields if f"{{{name}}}" in lines],
        "header": _header(model),
    }
