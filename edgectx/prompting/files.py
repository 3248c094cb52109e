"""The user's own prompts, each run whole in the smallest context that holds it."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from edgectx.core.prompt import Prompt, TimedPrompt, Tokens
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target
from edgectx.core.settings import Settings
from edgectx.prompting.template import ChatTemplate
from edgectx.prompting.unsupported import is_conversation, names_an_image
from edgectx.prompting.wording import detect_language, load_wording
from edgectx.prompting.workload import Workload
from edgectx.util.errors import InputError
from edgectx.util.textfile import read_text
from edgectx.util.units import round_down_length, round_up_length

# To stay within the model's claimed length, the answer's room may shrink to this.
_MIN_ANSWER_TOKENS = 64
# About a million tokens. A prompt is tokenized whole, which takes a hundred times its size in memory.
MAX_PROMPT_BYTES = 4 * 2**20
MAX_BYTES_OF_ALL_PROMPTS = 16 * 2**20


def read_prompt(path: Path) -> str:
    if names_an_image(path.name):
        raise InputError(
            f"the prompt {path} is an image.", "Give it as --image, and a text file as --prompt."
        )
    text = read_text(path, MAX_PROMPT_BYTES).strip()
    if not text:
        raise InputError(f"the prompt {path} is empty.", "Give a file with some text in it.")
    if is_conversation(text):
        raise InputError(
            f"the prompt {path} is a list of chat messages, and --prompt sends a file as one message.",
            "Give it as --chat, to have it replayed turn by turn. "
            "If the model is to read this file as data, put a line that says so at its top.",
        )
    return text


def check_prompts(paths: Sequence[Path]) -> None:
    """Refuses a wrong file before a model is fetched. A pipe can be read only once, so it is left alone."""
    files = [path for path in dict.fromkeys(paths) if path.is_file()]
    for path in files:
        read_prompt(path)
    if sum(path.stat().st_size for path in files) > MAX_BYTES_OF_ALL_PROMPTS:
        raise InputError(
            f"the --prompt files are larger than {MAX_BYTES_OF_ALL_PROMPTS >> 20} MiB together.",
            "Give fewer of them to one run.",
        )


def _names(paths: Sequence[Path]) -> dict[str, Path]:
    unique = list(dict.fromkeys(paths))
    clash = len({path.name for path in unique}) < len(unique)
    return {str(path) if clash else path.name: path for path in unique}


class Files(Workload):
    def __init__(
        self,
        paths: Sequence[Path],
        claimed: int | None,
        template: ChatTemplate,
        settings: Settings,
        frames: str = "",
    ) -> None:
        self._frame, self._tokenizer, self._frames = template.frame, template.tokenizer, frames
        # What comes before a file's text where there are no frames.
        self.plain_opening = self._frame.head + self._tokenizer.encode(self._frame.lead)
        self._settings, self._claimed = settings, claimed
        self._prompts = dict(self._read(name, path) for name, path in _names(paths).items())
        self.targets = tuple(sorted(self._prompts))

    def _length_for(self, prompt_tokens: int) -> int:
        length = round_up_length(prompt_tokens + self._settings.answer_tokens)
        if "answer_tokens" in self._settings.named:
            return length
        claimed = round_down_length(self._claimed or length)
        return claimed if prompt_tokens + _MIN_ANSWER_TOKENS <= claimed < length else length

    def _read(self, name: str, path: Path) -> tuple[Target, tuple[Tokens, int, int]]:
        text = read_prompt(path)
        question = self._settings.question
        if question is None:
            question = load_wording(self._settings.language or detect_language(text)).file_question
        tokens = self._frame.wrap(
            self._tokenizer, self._frames + (f"{text}\n\n{question}" if question else text)
        )
        head, lead = self._frame.head, self._frame.lead + self._frames
        opening, end = (len(head + self._tokenizer.encode(lead + part)) for part in ("", text))
        return Target(self._length_for(len(tokens)), name), (tokens, opening, end)

    def text_in(self, target: Target) -> tuple[Tokens, int, int]:
        """The whole prompt, and where in it the file's own text starts and ends."""
        return self._prompts[target]

    def timed_prompt(self, target: Target) -> TimedPrompt:
        tokens = self._prompts[target][0]
        return TimedPrompt(target, Prompt.whole(tokens), target.length - len(tokens))

    def describe(self) -> Json:
        files = {target.case: self.timed_prompt(target).prompt.sha256 for target in self.targets}
        return {"files": files, "sha256": hashlib.sha256(repr(files).encode()).hexdigest()}
