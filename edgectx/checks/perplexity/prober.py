"""The prompts whose last tokens are scored, and their controls."""

from collections.abc import Callable
from dataclasses import replace

from edgectx.checks.check import Prober
from edgectx.checks.inputs import RunInputs
from edgectx.checks.perplexity.scoring import PERPLEXITY_CONTROL
from edgectx.core.prompt import Prompt, Tokens
from edgectx.core.requests import Control, Probe, Scoring
from edgectx.core.samples import Target, Unmeasured
from edgectx.prompting.files import Files
from edgectx.prompting.workload import BuiltPrompts

# The passage's other tokens only pay for the change of subject, so they go unscored.
SCORED_TOKENS = 128
CONTROL_TOKENS = 256 + SCORED_TOKENS


def score_the_end(prompt: Prompt, start: int, control_name: str = "passage") -> Scoring:
    targets = tuple(range(len(prompt) - SCORED_TOKENS, len(prompt)))
    return Scoring(prompt, start, targets, {"control": control_name})


def _whole(tokens: Tokens, name: str) -> Scoring:
    return score_the_end(Prompt.whole(tokens), 0, name)


class PerplexityProber(Prober):
    def __init__(self) -> None:
        # By name, what other checks want watched in the same steps.
        self.watchers: dict[str, Callable[[Target], Tokens]] = {}

    def scoring(self, target: Target) -> Scoring | Unmeasured:
        raise NotImplementedError

    def control_scoring(self, target: Target) -> Scoring | None:
        raise NotImplementedError

    def _watching(self, scoring: Scoring, target: Target) -> Scoring:
        return replace(scoring, watch={name: tokens(target) for name, tokens in self.watchers.items()})

    def request(self, probe: Probe) -> Scoring | Unmeasured:
        scoring = self.scoring(probe.target)
        return scoring if isinstance(scoring, Unmeasured) else self._watching(scoring, probe.target)

    def controls(self, probe: Probe) -> list[Control]:
        if (control := self.control_scoring(probe.target)) is None:
            return []
        return [Control.of(PERPLEXITY_CONTROL, control.key["control"], self._watching(control, probe.target))]


class _OfThePassage(PerplexityProber):
    """Scores a passage that was set aside from the corpus, at the end of each length's haystack."""

    def __init__(self, prompts: BuiltPrompts) -> None:
        super().__init__()
        self._prompts, self._builder = prompts, prompts.builder

    def scoring(self, target: Target) -> Scoring | Unmeasured:
        length, builder = target.length, self._builder
        if (room := length - self._prompts.spare_tokens) < builder.opening + len(builder.passage):
            return Unmeasured(f"{length} tokens can't hold the passage to score")
        prompt = builder.ending_with(self._prompts.haystack(length), builder.passage, room)
        return score_the_end(prompt, prompt.keep)

    def control_scoring(self, target: Target) -> Scoring:
        builder = self._builder.plain
        length = max(CONTROL_TOKENS, builder.opening + 2 * len(builder.passage))
        return _whole(
            builder.ending_with(builder.build((), length), builder.passage, length).tokens, "passage"
        )


class _OfTheFile(PerplexityProber):
    """Scores the end of the user's own text."""

    def __init__(self, files: Files) -> None:
        super().__init__()
        self._files = files

    def scoring(self, target: Target) -> Scoring | Unmeasured:
        tokens, opening, end = self._files.text_in(target)
        if end - opening <= SCORED_TOKENS:
            return Unmeasured(f"the text has no more than the {SCORED_TOKENS} tokens to be scored")
        return score_the_end(Prompt(tokens, end), end - SCORED_TOKENS - 1, target.case)

    def control_scoring(self, target: Target) -> Scoring | None:
        tokens, opening, end = self._files.text_in(target)
        nearby = tokens[max(opening, end - CONTROL_TOKENS) : end]
        control = _whole(self._files.plain_opening + nearby, target.case)
        return control if end - opening > SCORED_TOKENS else None


def open_prober(inputs: RunInputs) -> PerplexityProber | Unmeasured:
    """The run's own, if it has one already."""
    if isinstance(opened := inputs.earlier.get("perplexity"), PerplexityProber):
        return opened
    if not inputs.own_tokenizer:
        return Unmeasured("it needs the token ids of the model's own GGUF")
    if inputs.corpus and inputs.corpus.filler:
        return Unmeasured("the filler is generated, not natural text; give --corpus")
    if isinstance(inputs.workload, Files):
        return _OfTheFile(inputs.workload)
    assert isinstance(inputs.workload, BuiltPrompts)
    return _OfThePassage(inputs.workload)
