"""Reads images as cameras save them, and draws the ones that edgectx needs."""

import base64
import io
import re
import warnings
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont, ImageOps

from edgectx.core.image import Image
from edgectx.util.errors import InputError
from edgectx.util.paths import user_path
from edgectx.util.seeded import Seeded

MAX_IMAGES, MAX_BYTES, MAX_PIXELS, MIN_SIDE = 64, 32 * 2**20, 64_000_000, 8
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF", "PPM")
_SIZE = re.compile(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*")
_ORIENTATION = 0x0112
_THUMBNAIL_SIDE = 320
# A JPEG keeps the colour of a block of this size, where it would smooth a single pixel away.
_BLOCK = 8


def is_size(text: str) -> bool:
    return bool(_SIZE.fullmatch(text))


def _saved(name: str, picture: Pillow.Image, kind: str) -> Image:
    file = io.BytesIO()
    picture.save(file, kind, quality=92)
    return Image(name, *picture.size, file.getvalue())


def _require_size(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS or min(width, height) < MIN_SIDE:
        raise InputError(
            f"the image {name} is {width}x{height}.",
            f"Give one of at most {MAX_PIXELS // 10**6} megapixels, and at least {MIN_SIDE} pixels a side.",
        )


def _as_seen(picture: Pillow.Image) -> Pillow.Image:
    """In 8-bit colour, upright, and on white where it is transparent."""
    picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith("I"):
        # Pillow would clip all above 255 to white.
        picture = Pillow.fromarray((np.asarray(picture).clip(0, 2**16 - 1) >> 8).astype(np.uint8))
    white = Pillow.new("RGBA", picture.size, "white")
    return Pillow.alpha_composite(white, picture.convert("RGBA")).convert("RGB")


def _decoded(name: str, content: bytes) -> Image:
    with Pillow.open(io.BytesIO(content), formats=_FORMATS) as picture:
        _require_size(name, *picture.size)
        picture.load()
        # A phone's JPEG may hold a second picture, and Pillow then calls it MPO.
        kind = "JPEG" if picture.format == "MPO" else picture.format
        is_plain = picture.mode in ("RGB", "L") and not picture.has_transparency_data
        # The product decodes the camera's own bytes, so those are what is timed.
        if kind in ("JPEG", "PNG") and is_plain and picture.getexif().get(_ORIENTATION, 1) == 1:
            return Image(name, *picture.size, content)
        return _saved(name, _as_seen(picture), "JPEG" if kind in ("JPEG", "WEBP") else "PNG")


def read_image(path: Path) -> Image:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"cannot read the image {path}: {error.strerror}.",
            "Give an image file, or a size such as 640x480.",
        ) from error
    return decode_image(path.name, content, str(path))


def decode_image(name: str, content: bytes, path: str | None = None) -> Image:
    path = path or name
    if len(content) > MAX_BYTES:
        raise InputError(f"the image {path} is larger than {MAX_BYTES >> 20} MiB.", "Save it as a JPEG.")
    try:
        with warnings.catch_warnings(action="ignore"):
            return _decoded(name, content)
    except Pillow.DecompressionBombError as error:
        raise InputError(
            f"the image {path} has more than {MAX_PIXELS // 10**6} megapixels.", "Give a smaller one."
        ) from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(
            f"{path} is no image, or is damaged.", "Give a whole JPEG, PNG, WebP, BMP, GIF, TIFF or PPM file."
        ) from error


def draw_frame(width: int, height: int) -> Image:
    """Coloured shapes under a grain, which makes the file about as large as a photograph."""
    name, choices = f"{width}x{height}", Seeded(0, "frame")
    _require_size(name, width, height)
    picture = Pillow.linear_gradient("L").resize((width, height)).convert("RGB")
    draw = ImageDraw.Draw(picture)
    for shape in (draw.rectangle, draw.ellipse) * 8:
        left, top = choices.pick(range(width)), choices.pick(range(height))
        colour = tuple(choices.pick(range(256)) for _ in range(3))
        shape((left, top, left + width // 4, top + height // 4), fill=colour)
    grain = np.random.RandomState(0).randint(0, 256, (height, width), np.uint8)
    return _saved(name, Pillow.blend(picture, Pillow.fromarray(grain).convert("RGB"), 0.06), "JPEG")


def draw_card(text: str, width: int, height: int) -> Image:
    """Black words on white."""
    picture, size = Pillow.new("L", (width, height), "white"), height // 2
    size = min(size, int(size * 0.9 * width / ImageFont.load_default(size).getlength(text)))
    font = ImageFont.load_default(size)
    ImageDraw.Draw(picture).text((width / 2, height / 2), text, "black", font, anchor="mm")
    return _saved("a card", picture, "PNG")


@lru_cache(MAX_IMAGES)
def marked(image: Image, mark: str) -> Image:
    """The same picture but for its corner, so that no cache of encoded images knows it."""
    picture, choices = Pillow.open(io.BytesIO(image.content)).convert("RGB"), Seeded(0, mark)
    for left in range(0, 4 * _BLOCK, _BLOCK):
        picture.paste(tuple(choices.pick(range(256)) for _ in range(3)), (left, 0, left + _BLOCK, _BLOCK))
    return _saved(image.name, picture, image.format)


def data_uri(image: Image) -> str:
    return f"data:image/{image.format};base64,{base64.b64encode(image.content).decode()}"


def thumbnail(image: Image) -> str:
    picture = Pillow.open(io.BytesIO(image.content)).convert("RGB")
    picture.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    return data_uri(_saved(image.name, picture, "JPEG"))


def load_images(specs: Sequence[str]) -> tuple[Image, ...]:
    """Each is a file or a size. One that is given again is marked, since a camera never repeats a frame."""
    if len(specs) > MAX_IMAGES:
        raise InputError(f"there are {len(specs)} images.", f"Give at most {MAX_IMAGES}.")
    images: list[Image] = []
    for spec in specs:
        size = _SIZE.fullmatch(spec)
        image = draw_frame(int(size[1]), int(size[2])) if size else read_image(user_path(spec))
        is_repeated = any(image.sha256 == earlier.sha256 for earlier in images)
        images.append(marked(image, f"frame {len(images)}") if is_repeated else image)
    return tuple(images)
