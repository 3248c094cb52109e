"""Finds the vision projector (mmproj) that goes with a GGUF, by the headers of the files near it."""

import re
from pathlib import Path, PurePosixPath
from typing import Any

from edgectx.model.facts import Model, gguf_on_the_hub
from edgectx.model.outline import read_first_metadata
from edgectx.util.errors import InputError
from edgectx.util.paths import user_path

_NAMED_AS_PROJECTOR = re.compile(r"mmproj|projector", re.IGNORECASE)
# LLaVA's, MiniCPM-V's and GLM-Edge's headers give CLIP's own projection width, or none.
_TYPES_WITHOUT_WIDTH = (None, "mlp", "mlp_norm", "ldp", "ldpv2", "resampler", "adapter")


def _fits(projector: dict[str, Any], model: Model) -> bool:
    """False for a file that is no vision projector, or that states another width than the model's."""
    if projector.get("general.architecture") != "clip" or not projector.get("clip.has_vision_encoder"):
        return False
    kind = projector.get("clip.projector_type") or projector.get("clip.vision.projector_type")
    width = projector.get("clip.vision.projection_dim")
    return kind in _TYPES_WITHOUT_WIDTH or not width or width == model.parameter("embedding_length")


def _beside(path: Path) -> dict[str, dict[str, Any]]:
    """The metadata of each GGUF in the folder, by its path."""
    headers = {}
    for file in sorted(filter(Path.is_file, path.absolute().parent.glob("*.gguf"))):
        try:
            headers[str(file)] = read_first_metadata(str(file))
        except InputError:
            # A damaged projector is worth an error. Another model's half-finished download is not.
            if _NAMED_AS_PROJECTOR.search(file.name):
                raise
    return headers


def _in_repository(repo: str, file: str) -> dict[str, dict[str, Any]]:
    """The same, for the files that are named as projectors: each header costs a request."""
    # The hub's client loads slowly.
    from edgectx.model.hub import list_ggufs

    names = [name for name in list_ggufs(repo, file) if _NAMED_AS_PROJECTOR.search(PurePosixPath(name).name)]
    return {f"hf:{repo}/{name}": read_first_metadata(f"hf:{repo}/{name}") for name in names}


def projector_near(spec: str) -> str | None:
    """The projector of the GGUF that `spec` names, as --mmproj would name it."""
    named = gguf_on_the_hub(spec)
    try:
        model = Model(spec, (), read_first_metadata(spec))
    except InputError:
        if named:
            raise
        # A server's model may be in a vendor's format, or only a name.
        return None
    headers = _in_repository(*named) if named else _beside(user_path(spec))
    fitting = [name for name, metadata in headers.items() if _fits(metadata, model)]
    if len(fitting) > 1:
        raise InputError(f"several projectors fit {spec}: {', '.join(fitting)}.", "Give one as --mmproj.")
    return fitting[0] if fitting else None
