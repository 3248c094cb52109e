"""Images in a prompt."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

from edgectx.util.units import counted


@dataclass(frozen=True)
class Image:
    """An upright JPEG or PNG, which every engine can decode by itself."""

    name: str
    width: int
    height: int
    content: bytes = field(repr=False)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def format(self) -> str:
        return "png" if self.content.startswith(b"\x89PNG") else "jpeg"


@dataclass(frozen=True)
class CountedImage:
    """An image, with the KV cells that it fills. The model's own tokens around it are among them."""

    image: Image
    tokens: int


@dataclass(frozen=True)
class FrameFacts:
    """What is stored of an image that is in every timed prompt."""

    name: str
    width: int
    height: int
    tokens: int
    sha256: str
    # As a data URI, for the page.
    thumbnail: str = field(repr=False)

    @property
    def size(self) -> str:
        return f"{self.width}x{self.height}"


def frames_in_words(frames: tuple[FrameFacts, ...]) -> str:
    sizes = {frame.size for frame in frames}
    noun = f"{frames[0].size} frame" if len(sizes) == 1 else "frame"
    return f"one {noun}" if len(frames) == 1 else counted(len(frames), noun)
