"""An architecture's own keys in a header, checked as they are read."""

from collections.abc import Mapping
from typing import Any

# The engine's own bound.
_MAX_LAYERS = 512


class NoForecastError(Exception):
    """The header allows no forecast. The text is the reason."""


class Parameters:
    def __init__(self, metadata: Mapping[str, Any]) -> None:
        self._metadata = metadata
        self.architecture = str(metadata.get("general.architecture", "unknown"))

    def get(self, key: str) -> Any:
        return self._metadata.get(f"{self.architecture}.{key}")

    def odd(self, key: str) -> NoForecastError:
        name, value = f"{self.architecture}.{key}", self.get(key)
        if value is None:
            return NoForecastError(f"the header lacks {name}")
        return NoForecastError(f"the header's {name} makes no sense ({value!r:.40})")

    def number(self, key: str, default: int | None = None, least: int = 1) -> int:
        value = self.get(key)
        if value is None and default is not None:
            return default
        if type(value) is not int or not least <= value < 2**32:
            raise self.odd(key)
        return value

    @property
    def layer_count(self) -> int:
        if (count := self.number("block_count")) > _MAX_LAYERS:
            raise self.odd("block_count")
        return count

    def per_layer(self, key: str, default: int | None = None) -> list[int]:
        """The header gives one number for all layers, or one for each."""
        values = self.get(key)
        if not isinstance(values, list):
            return [self.number(key, default, least=0)] * self.layer_count
        if len(values) != self.layer_count or not all(isinstance(v, int) and v >= 0 for v in values):
            raise self.odd(key)
        return values

    def widest(self, key: str) -> int:
        return max(self.per_layer(key, default=0))

    @property
    def vocabulary_size(self) -> int:
        tokens: Any = self._metadata.get("tokenizer.ggml.tokens")
        return len(tokens) if hasattr(tokens, "__len__") else self.number("vocab_size")
