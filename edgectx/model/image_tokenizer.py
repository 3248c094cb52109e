"""Lets a text hold images. Each stands there as a tag, which has a token for each cell that it fills."""

import hashlib
import re
from collections.abc import Callable

from edgectx.agent.prompts import FIRST_IMAGE_TOKEN, IMAGE_GOES_ON
from edgectx.core.image import CountedImage, Image
from edgectx.core.prompt import Tokens
from edgectx.model.tokenizer import Tokenizer

_TAG = re.compile(r"(<image [0-9a-f]{32}>)")


class ImageTokenizer(Tokenizer):
    """Only a tag that `tag` has given out is an image. Any other stays text."""

    def __init__(self, text: Tokenizer, count: Callable[[Image], int], encoded_by: Callable[[], str]) -> None:
        """`encoded_by` names what else decides an image's embeddings, so that its tokens differ with that."""
        self.text, self._count, self._encoded_by = text, count, encoded_by
        self.size, self.bos, self.eos = text.size, text.bos, text.eos
        self.adds_bos, self.warnings = text.adds_bos, text.warnings
        self.images: dict[int, CountedImage] = {}
        self._tokens: dict[str, int] = {}
        self._tags: dict[int, bytes] = {IMAGE_GOES_ON: b""}

    def tag(self, image: Image) -> str:
        tag = f"<image {image.sha256[:32]}>"
        if tag not in self._tokens:
            counted = CountedImage(image, self._count(image))
            digest = hashlib.sha256((image.sha256 + self._encoded_by()).encode()).digest()
            token = FIRST_IMAGE_TOKEN + int.from_bytes(digest) % (FIRST_IMAGE_TOKEN // 2)
            while token in self.images:
                token += 1
            self._tokens[tag], self._tags[token], self.images[token] = token, tag.encode(), counted
        return tag

    def parts(self, text: str) -> list[str | CountedImage]:
        parts: list[str | CountedImage] = []
        for part in _TAG.split(text) if self.images else [text]:
            if part in self._tokens:
                parts.append(self.images[self._tokens[part]])
            elif parts and isinstance(parts[-1], str):
                parts[-1] += part
            elif part:
                parts.append(part)
        return parts

    def encode(self, text: str, *, special: bool = False) -> Tokens:
        tokens: Tokens = ()
        for part in self.parts(text):
            if isinstance(part, str):
                tokens += self.text.encode(part, special=special)
            else:
                tokens += (self._tokens[self.tag(part.image)], *[IMAGE_GOES_ON] * (part.tokens - 1))
        return tokens

    def piece(self, token: int) -> bytes:
        return self._tags[token] if token in self._tags else self.text.piece(token)

    def begins_character(self, token: int) -> bool:
        return token != IMAGE_GOES_ON and super().begins_character(token)

    def is_control(self, token: int) -> bool:
        return token not in self._tags and self.text.is_control(token)

    def swallows_following_space(self, token: int) -> bool:
        return token not in self._tags and self.text.swallows_following_space(token)
