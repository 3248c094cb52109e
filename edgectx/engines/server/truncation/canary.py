"""A prompt that stands in for one whose reading can't be proved: its own text, with names planted in it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from edgectx.core.sample_data import Json
from edgectx.core.settings import Settings
from edgectx.engines.server.conversation import Asker, Text
from edgectx.prompting.names import invent
from edgectx.prompting.template import PLACES
from edgectx.prompting.wording import detect_language, load_asking, load_wording

SYSTEM, END = "system message", "end"
# Its digits can change places, whatever the language and the tokenizer.
SYSTEM_MARK = "12. "


@dataclass(frozen=True)
class CanaryPrompt:
    text: Text
    # By place. None of them where the prompt is too short to hold them.
    canaries: Mapping[str, Json]


def _canaries(language: str, places: Iterable[str], seed: int) -> dict[str, Json]:
    wording, asking = load_wording(language).needle, load_asking(language)
    return {
        place: {
            "key": name.key,
            "statement": name.statement(wording),
            "request": wording.request,
            "question": asking.question.format(key=name.key),
            "cue": asking.cue.format(key=name.key),
            "expected": name.value,
        }
        for place, name in zip(places, invent(wording, seed), strict=False)
    }


def closing_canary(text: Text, settings: Settings) -> Json:
    """A name to put behind the text's last word. Neither a built prompt nor a canary prompt holds it."""
    return _canaries(detect_language(text.document), [END], settings.seed + 2)[END]


def write_canary_prompt(talk: Asker, source: str, tokens: int, settings: Settings) -> CanaryPrompt:
    """Of this many tokens, to within a few. The source is cut, or repeated."""
    tags, source = talk.template.apart(source)
    language = detect_language(source)
    tokenizer, asking = talk.template.tokenizer, load_asking(language)
    # Other names than those that a built prompt holds already.
    canaries = _canaries(language, [SYSTEM, *PLACES] if settings.system else PLACES, settings.seed + 1)
    filler = tokenizer.encode(f"{source}\n")

    def write(prose_tokens: int) -> Text:
        said = {place: f"{canary['statement']} " for place, canary in canaries.items()}
        prose = (filler * (prose_tokens // len(filler) + 1))[: max(0, prose_tokens)]
        cuts = pairwise([*(int(depth * len(prose)) for depth in PLACES.values()), len(prose)])
        parts = (tokenizer.decode(prose[start:end]).strip("\ufffd") for start, end in cuts)
        keys = asking.separator.join(canary["key"] for canary in canaries.values())
        return Text(
            tags + "\n".join(said.get(place, "") + part for place, part in zip(PLACES, parts, strict=True)),
            f"\n\n{asking.question_for_all.format(keys=keys)}" if keys else "",
            SYSTEM_MARK + said.get(SYSTEM, "") if settings.system else "",
        )

    if talk.size(write(0)) > tokens:
        canaries.clear()
    spare = tokens - talk.size(write(0))
    # Text comes to a few more or fewer tokens where it is joined.
    return CanaryPrompt(write(spare + tokens - talk.size(write(spare))), canaries)
