"""Counts the tokens of the frames that a plan is to hold."""

from collections.abc import Sequence

from edgectx.core.sample_data import Json
from edgectx.core.settings import Runtime
from edgectx.model.image_counter import ImageCounter
from edgectx.model.source import find_projector, load_model, load_projector
from edgectx.prompting.images import load_images
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress


def count_frames(
    model: str, mmproj: str | None, specs: Sequence[str], runtime: Runtime
) -> tuple[list[Json], int]:
    """With the projector's size. Counting needs its whole file, and only the header of the model's."""
    images, quiet = load_images(specs), Progress()
    if not (projector := load_projector(mmproj, quiet) if mmproj else find_projector(model, quiet)):
        raise InputError(
            "--image needs the model's vision projector, and none was found.", "Give it as --mmproj."
        )
    counter = ImageCounter(load_model(model, None, quiet).files[0].path, projector.whole(), runtime)
    frames = [
        {"name": each.name, "width": each.width, "height": each.height}
        | {"tokens": counter.count(each.width, each.height)}
        for each in images
    ]
    return frames, projector.size
