"""The benchmarks' wording, from prompts/benchmarks-*.toml, and the words and names that they draw on."""

import importlib.util
import tomllib
import uuid
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.paths import shipped_dir
from edgectx.util.seeded import Seeded


@cache
def load_phrases(name: str) -> Json:
    return tomllib.loads((shipped_dir("prompts") / f"benchmarks-{name}.toml").read_text(encoding="utf-8"))


def distinct(make: Callable[[], str], taken: Container[str] = ()) -> Iterator[str]:
    """For makers with millions of values, which no length uses up."""
    seen = set()
    while True:
        if (value := make()) not in seen and value not in taken:
            seen.add(value)
            yield value


def digits(choices: Seeded, count: int) -> str:
    return str(10 ** (count - 1) + choices.below(9 * 10 ** (count - 1)))


def letters(choices: Seeded, alphabet: str, count: int) -> str:
    return "".join(choices.pick(alphabet) for _ in range(count))


def random_uuid(choices: Seeded) -> str:
    return str(uuid.UUID(int=sum(choices.below(2**32) << 32 * part for part in range(4)), version=4))


def _english_list(name: str) -> list[str]:
    package = importlib.util.find_spec("wonderwords")
    if package is None or package.origin is None:
        raise InputError("the English word lists are not installed.", "Run `pip install wonderwords==3.0.1`.")
    return (
        (Path(package.origin).parent / "assets" / f"{name}list.txt").read_text(encoding="utf-8").split("\n")
    )


@dataclass(frozen=True)
class Words:
    adjectives: tuple[str, ...]
    nouns: tuple[str, ...]
    # Every word that can stand by itself.
    plain: tuple[str, ...]
    _key: str
    _name: tuple[str, ...]

    def key(self, choices: Seeded) -> str:
        return self._key.format(adjective=choices.pick(self.adjectives), noun=choices.pick(self.nouns))

    def names(self, choices: Seeded) -> Iterator[str]:
        """Invented, so that no model knows anything about them."""
        return distinct(lambda: "".join(map(choices.pick, self._name)))

    @property
    def name_pattern(self) -> str:
        return "".join(f"[{characters}]" for characters in self._name)

    def endless(self, choices: Seeded) -> Iterator[str]:
        """No word twice. After the plain ones come compounds."""
        yield from choices.shuffled(self.plain)
        yield from distinct(
            lambda: choices.pick(self.adjectives) + choices.pick(self.adjectives) + choices.pick(self.plain),
            set(self.plain),
        )


@cache
def load_words(language: str) -> Words:
    table = load_phrases(language)["words"]
    if "nouns" in table:
        adjectives, nouns = table["adjectives"].split(), table["nouns"].split()
        plain = [adjective + noun for adjective in adjectives for noun in nouns]
    else:
        rude = set(_english_list("profanity"))
        adjectives, nouns, verbs = (
            sorted({word for word in _english_list(kind) if _is_plain(word)} - rude)
            for kind in ("adjective", "noun", "verb")
        )
        plain = sorted({*adjectives, *nouns, *verbs})
    return Words(tuple(adjectives), tuple(nouns), tuple(plain), table["key"], tuple(table["name"]))


def _is_plain(word: str) -> bool:
    # Shorter words turn up inside others, where RULER's metric would find them.
    return len(word) >= 4 and word.isascii() and word.isalpha() and word.islower()
