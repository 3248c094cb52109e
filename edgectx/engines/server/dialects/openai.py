"""Any server with OpenAI's chat route. Nothing more is assumed of it, and the other dialects extend this."""

from typing import TYPE_CHECKING, Any, NamedTuple

from edgectx.core.image import CountedImage
from edgectx.core.prompt import Tokens
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.engines.server.reply import Reply

if TYPE_CHECKING:
    from edgectx.engines.server.client import Client


class Scored(NamedTuple):
    """As the server gave them, so of any type."""

    token: Any
    logprob: Any
    likeliest: list[tuple[Any, Any]]


class Likeliest(NamedTuple):
    # Each one's text and log-probability, the likeliest first.
    tokens: list[tuple[bytes, float]]
    # What the server says that it read, and how long that took.
    prompt_tokens: int | None
    prefill_s: float


class Dialect:
    # As `server.kind` in a profile, and in a stored run.
    name = "openai"
    # Whether it streams its progress through a prompt, so that a long silence is a hang.
    reports_progress = False
    # Whether it turns away a prompt that it can't hold. Others may cut it in silence.
    refuses_long_prompts = False
    # Whether a temperature of 0 is known to give the same answer each time.
    is_greedy = False
    # Whether it can be told to write on past the end of its turn.
    can_ignore_the_end = False
    # Whether its settings and its projector can be read back from it.
    reads_back = False
    # Whether it has `likeliest`.
    lists_likeliest = False
    # The setting that limits its cache of earlier prompts.
    bounds_prompt_cache = "llama-server's --cache-ram"
    # For grep on the board: the lines of its log that `log_of` and `kv_bytes` read.
    log_lines: str | None = None

    def recognise(self, client: "Client") -> Json | None:
        """What the server says of itself, if it is of this kind."""
        return {}

    def once_loaded(self, client: "Client", said: Json) -> Json:
        """What it can say only after its first request. `said` is what it has said so far."""
        return {}

    def default_prompt_cache(self, said: Json) -> str | None:
        """How far its cache of earlier prompts may grow where its log doesn't say."""
        return None

    def log_of(self, model: str, log: str) -> str:
        """The part that is about the process which now holds this model."""
        return log

    def chat_options(self, *, extras: bool, cold: bool, to_the_end: bool, logprobs: bool) -> Json:
        return {}

    def turn_options(self, *, extras: bool, cold: bool, to_the_end: bool) -> Json:
        """Unless the turn is to be cold, they leave the cache to the server's own setting."""
        return self.chat_options(extras=extras, cold=cold, to_the_end=to_the_end, logprobs=False)

    def mend(self, reply: Reply) -> None:
        """Puts right a reply that looks like a failure and is none."""

    def needs_a_mark(self, just_started: bool) -> bool:
        """Whether a prompt must be made new to be cold. An unknown server may keep its cache on disk."""
        return True

    def rendered(self, client: "Client", messages: list[Json]) -> str | None:
        """The prompt that it would make of these messages, if it can say."""
        return None

    def cannot_score(self) -> Unmeasured | None:
        return Unmeasured("of the servers known, only llama-server can score a given text")

    def score(
        self, client: "Client", prompt: Tokens | list[str | CountedImage], tokens: Tokens, listed: int
    ) -> list[Scored]:
        """Scores these tokens behind the prompt, and lists so many of the likeliest at each place."""
        raise NotImplementedError

    def likeliest(self, client: "Client", shared: str, more: str, listed: int) -> Likeliest:
        """So many of the likeliest tokens behind `shared` and `more`, which get no chat template."""
        raise NotImplementedError

    def kv_bytes(self, log: str) -> int | None:
        """The cache's size, from a log that is not llama.cpp's."""
        return None
