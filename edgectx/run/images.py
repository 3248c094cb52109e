"""Finds the projector, and makes a tokenizer that can count the images in a prompt."""

from dataclasses import replace
from functools import cache, cached_property

from edgectx.board.board import Board
from edgectx.core.image import FrameFacts, Image
from edgectx.engines.registry import engine_for
from edgectx.model.facts import Model
from edgectx.model.image_counter import ImageCounter
from edgectx.model.image_tokenizer import ImageTokenizer
from edgectx.model.source import find_projector, load_projector
from edgectx.model.tokenizer import Tokenizer
from edgectx.run.request import RunRequest
from edgectx.util.progress import Progress


def frame_facts(frame: Image, tokenizer: Tokenizer) -> FrameFacts:
    from edgectx.prompting.images import thumbnail

    tokens = len(tokenizer.encode(tokenizer.tag(frame)))
    return FrameFacts(frame.name, frame.width, frame.height, tokens, frame.sha256, thumbnail(frame))


class Sight:
    """The projector is looked for only once there is an image, since it costs the board memory."""

    def __init__(self, request: RunRequest, model: Model, board: Board | None, progress: Progress) -> None:
        self._request, self._board, self._progress = request, board, progress
        self._by_size = cache(self._count)
        self.model = replace(
            model, projector=load_projector(request.mmproj, progress) if request.mmproj else None
        )

    @cached_property
    def _counter(self) -> ImageCounter | None:
        model, request = self.model, self._request
        if model.is_gguf and not model.projector:
            self.model = model = replace(model, projector=find_projector(request.model, self._progress))
        if not (model.is_gguf and model.projector):
            return None
        return ImageCounter(model.files[0].path, model.projector.whole(), request.settings.runtime)

    def _encoded_by(self) -> str:
        projector, runtime = self.model.projector, self._request.settings.runtime
        return repr((projector and projector.sha256, runtime.image_min_tokens, runtime.image_max_tokens))

    def _count(self, width: int, height: int) -> int:
        if given := self._request.settings.image_tokens:
            return given
        if self._counter:
            return self._counter.count(width, height)
        return engine_for(self._request.board.profile).count_image(self._board, width, height)

    def count(self, image: Image) -> int:
        return self._by_size(image.width, image.height)

    def tokenizer(self, text: Tokenizer) -> ImageTokenizer:
        return ImageTokenizer(text, self.count, self._encoded_by)
