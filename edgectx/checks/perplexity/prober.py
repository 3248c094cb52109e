"""The prompts whose last tokens are scored, and their controls."""

from functools import cached_property

from edgectx.checks.check import Prober
from edgectx.checks.inputs import RunInputs
from edgectx.checks.perplexity.scoring import PERPLEXITY_CONTROL
from edgectx.core.prompt import Prompt, Tokens
from edgectx.core.requests import Control, Probe, Scoring
from edgectx.core.samples import Unmeasured
from edgectx.prompting.files import Files
from edgectx.prompting.workload import BuiltPrompts

# The passage's other tokens only pay for the change of subject, so they go unscored.
SCORED_TOKENS = 128
CONTROL_TOKENS = 256 + SCORED_TOKENS


def score_the_end(prompt: Prompt, start: int, control_name: str = "passage") -> Scoring:
    targets = tuple(range(len(prompt) - SCORED_TOKENS, len(prompt)))
    return Scoring(prompt, start, targets, {"control": control_name})


def _control(tokens: Tokens, name: str) -> Control:
    return Control.of(PERPLEXITY_CONTROL, name, score_the_end(Prompt.whole(tokens), 0, name))


class _OfThePassage(Prober):
    """Scores a passage that was set aside from the corpus, at the end of each length's haystack."""

    def __init__(self, prompts: BuiltPrompts) -> None:
        self._prompts, self._builder = prompts, prompts.builder

    def request(self, probe: Probe) -> Scoring | Unmeasured:
        length, builder = probe.target.length, self._builder
        if (room := length - self._prompts.spare_tokens) < builder.opening + len(builder.passage):
            return Unmeasured(f"{length} tokens can't hold the passage to score")
        prompt = builder.ending_with(self._prompts.haystack(length), builder.passage, room)
        return score_the_end(prompt, prompt.keep)

    @cached_property
    def _control(self) -> Control:
        builder = self._builder
        length = max(CONTROL_TOKENS, builder.opening + 2 * len(builder.passage))
        return _control(
            builder.ending_with(builder.build((), length), builder.passage, length).tokens, "passage"
        )

    def controls(self, probe: Probe) -> list[Control]:
        return [self._control]


class _OfTheFile(Prober):
    """Scores the end of the user's own text."""

    def __init__(self, files: Files) -> None:
        self._files = files

    def request(self, probe: Probe) -> Scoring | Unmeasured:
        tokens, opening, end = self._files.text_in(probe.target)
        if end - opening <= SCORED_TOKENS:
            return Unmeasured(f"the text has no more than the {SCORED_TOKENS} tokens to be scored")
        return score_the_end(Prompt(tokens, end), end - SCORED_TOKENS - 1, probe.target.case)

    def controls(self, probe: Probe) -> list[Control]:
        tokens, opening, end = self._files.text_in(probe.target)
        nearby = tokens[max(opening, end - CONTROL_TOKENS) : end]
        return (
            [_control(tokens[:opening] + nearby, probe.target.case)] if end - opening > SCORED_TOKENS else []
        )


def open_prober(inputs: RunInputs) -> Prober | Unmeasured:
    if not inputs.own_tokenizer:
        return Unmeasured("it needs the token ids of the model's own GGUF")
    if inputs.corpus and inputs.corpus.filler:
        return Unmeasured("the filler is generated, not natural text; give --corpus")
    if isinstance(inputs.workload, Files):
        return _OfTheFile(inputs.workload)
    assert isinstance(inputs.workload, BuiltPrompts)
    return _OfThePassage(inputs.workload)
