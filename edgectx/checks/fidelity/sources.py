"""Chooses each check's reference, and refuses one that doesn't fit the run."""

import hashlib
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from edgectx.checks.fidelity.file import REMEDY, FileReference
from edgectx.checks.fidelity.reference import DECLARED, OF_IMAGES, OF_ROPE, HostReference
from edgectx.checks.inputs import RunInputs
from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime
from edgectx.model.facts import Model
from edgectx.model.source import load_model
from edgectx.model.tokenizer import GgufTokenizer, Tokenizer
from edgectx.util.errors import InputError
from edgectx.util.paths import user_path


def vocabulary_sha256(tokenizer: Tokenizer) -> str:
    return hashlib.sha256(b"\0".join(map(tokenizer.piece, range(tokenizer.size)))).hexdigest()


def names_a_file(spec: str) -> Path | None:
    """A reference file, as against a model."""
    path = user_path(spec)
    if not path.is_file() or path.suffix.lower() == ".gguf":
        return None
    # A server may keep its models under their hashes.
    with suppress(OSError), path.open("rb") as file:
        if file.read(4) == b"GGUF":
            return None
    return path


def _require_same_vocabulary(name: str, vocabulary: str, inputs: RunInputs) -> None:
    if vocabulary != vocabulary_sha256(inputs.template.tokenizer):
        raise InputError(
            f"the reference {name} has another vocabulary than {inputs.model.name}.",
            "Give the model that this one was quantized from.",
        )


def _better_model(spec: str, inputs: RunInputs) -> Model:
    """A checkpoint is converted without quantizing."""
    is_gguf = spec.lower().endswith(".gguf") or user_path(spec).is_file()
    model = load_model(spec, None if is_gguf else "F16", inputs.progress)
    _require_same_vocabulary(model.name, vocabulary_sha256(GgufTokenizer(model.files[0].path)), inputs)
    return model


def lacks_projector(inputs: RunInputs) -> Unmeasured | None:
    if inputs.plan.frames and (inputs.settings.image_tokens or not inputs.model.projector):
        return Unmeasured("the host has no projector to read the frames with")
    return None


def given_file(inputs: RunInputs) -> FileReference | None:
    spec = inputs.options.reference
    if spec is None or (path := names_a_file(os.fspath(spec))) is None:
        return None
    _require_same_vocabulary(path.name, (file := FileReference(path)).vocabulary, inputs)
    return file


def _require_settings(file: FileReference, runtime: Runtime) -> FileReference:
    for name, value in runtime.model_dump(include=set(DECLARED)).items():
        if file.identity["settings"].get(name) != value:
            raise InputError(f"{file.path} was made with another {name}.", REMEDY)
    return file


def is_for_fidelity(file: FileReference, model: Model) -> bool:
    return file.has_floors and file.identity["sha256"] == [each.sha256 for each in model.files]


def file_of_the_same_model(inputs: RunInputs) -> FileReference | None:
    """It stands in for the host's own run of the model."""
    if (file := given_file(inputs)) and is_for_fidelity(file, inputs.model):
        return _require_settings(file, inputs.settings.runtime)
    return None


def better_reference(inputs: RunInputs) -> FileReference | HostReference:
    """It keeps the declared RoPE and has a full cache, so what differs from it is what quantizing cost."""
    runtime = Runtime(**inputs.settings.runtime.model_dump(include=set(OF_ROPE)))
    if file := given_file(inputs):
        return _require_settings(file, runtime)
    model = _better_model(os.fspath(inputs.options.reference), inputs)
    runtime = runtime.model_copy(update=inputs.settings.runtime.model_dump(include=set(OF_IMAGES)))
    if lack := lacks_projector(inputs):
        raise InputError(
            f"--reference can't be computed: {lack.reason}.", "Give --mmproj, and no --image-tokens."
        )
    return HostReference(
        replace(model, projector=inputs.model.projector),
        runtime,
        inputs.progress,
        with_floor=False,
        images=inputs.template.tokenizer.images,
    )
