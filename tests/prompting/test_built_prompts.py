import textwrap
from itertools import pairwise
from types import SimpleNamespace

import pytest

from edgectx.checks.inputs import RunInputs
from edgectx.checks.loaded import CHECKS
from edgectx.checks.needle.scoring import NEEDLE
from edgectx.checks.perplexity.scoring import PERPLEXITY
from edgectx.core.plan import Capability, Plan
from edgectx.core.requests import Probe, Scoring
from edgectx.core.samples import Target, Unmeasured
from edgectx.core.settings import Settings
from edgectx.model.facts import open_model
from edgectx.model.template import chat_frame
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.prompting.chat_prompts import ChatPrompts
from edgectx.prompting.corpus import load_corpus, split_paragraphs
from edgectx.prompting.haystack import HaystackBuilder
from edgectx.prompting.template import ChatTemplate
from edgectx.prompting.token_prompts import TokenPrompts
from tests.support.system import shared_file

CORPORA = {
    "default": lambda: load_corpus(None, None),
    "generated": lambda: load_corpus(None, "zh"),
    "novel": lambda: load_corpus(shared_file("texts/pride-and-prejudice.txt"), None),
    "chinese novel": lambda: load_corpus(shared_file("texts/sanguo-yanyi.txt"), None),
}


class Built:
    """A run's built prompts, with what the perplexity and needle checks ask of them."""

    def __init__(self, model, lengths, corpus="default", seed=0, server=None):
        self.tokenizer = tokenizer = GgufTokenizer(model)
        frame = chat_frame(open_model(model).metadata["tokenizer.chat_template"], tokenizer)
        builder = HaystackBuilder(CORPORA[corpus](), ChatTemplate(frame, tokenizer), seed)
        self.prompts = prompts = (TokenPrompts if server is None else ChatPrompts)(lengths, builder, 64)
        plan = Plan((), None, 0, 0, False, "", server or (), {})
        inputs = RunInputs(
            None, Settings(), plan, None, builder.template, True, builder.corpus, prompts, None
        )
        probers = {
            check.kinds[0]: check.prepare(inputs)
            for check in CHECKS
            if check.name in ("perplexity", "needle")
        }
        self._probers = {kind: each for kind, each in probers.items() if not isinstance(each, Unmeasured)}
        self.describe = prompts.describe

    def trial(self, target):
        probes = [(Probe(kind, target), prober) for kind, prober in self._probers.items()]
        return SimpleNamespace(
            prompt=self.prompts.timed_prompt(target).prompt,
            probes={probe.kind: prober.request(probe) for probe, prober in probes},
            controls=[control for probe, prober in probes for control in prober.controls(probe)],
        )


def ladder(*args, **kwargs):
    built = Built(*args, **kwargs)
    return built, built.tokenizer


@pytest.mark.slow
@pytest.mark.parametrize("corpus", CORPORA)
@pytest.mark.parametrize("model", ["smol", "tiny"])
@pytest.mark.parametrize(("seed", "lengths"), [(0, [2048, 4096, 8192]), (1, [512, 4096]), (2, [256, 3072])])
def test_every_length_is_filled_exactly_and_everything_fits(request, model, corpus, seed, lengths):
    prompts, tokenizer = ladder(request.getfixturevalue(model), lengths, corpus, seed=seed)
    for length in range(min(512, lengths[0]), lengths[-1] + 1, 256):
        trial = prompts.trial(Target(length))
        assert length - 64 - 16 <= len(trial.prompt) <= length - 64
        assert "\ufffd" not in tokenizer.decode(trial.prompt.tokens)
        for probe in trial.probes.values():
            assert isinstance(probe, Scoring) or length < 2048
            assert isinstance(probe, Unmeasured) or length - 16 <= len(probe.prompt) <= length
        if isinstance(probe := trial.probes[NEEDLE], Scoring):
            context, needles = tokenizer.decode(probe.prompt.tokens[: probe.start]), probe.key["needles"]
            assert len(needles) >= 12
            assert all(context.count(name) == 1 for needle in needles for name in needle["name"].split())
            controlled = {
                n["name"] for control in trial.controls for n in control.request.key.get("needles", ())
            }
            assert controlled >= {needle["name"] for needle in needles}
            depths = [0, *sorted(needle["depth"] for needle in needles), 1]
            # The tiny vocabulary spells a sentence in hundreds of tokens, and needles go between sentences.
            widest = 0.15 if model == "smol" and length >= 2048 else 0.4
            assert max(b - a for a, b in pairwise(depths)) < widest


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_a_real_tokenizer_gets_needles_and_controls_at_512(smol, seed):
    trial = ladder(smol, [512], seed=seed)[0].trial(Target(512))
    assert len(trial.probes[NEEDLE].key["needles"]) == 12
    assert {control.target.length for control in trial.controls} == {512}


def test_only_the_last_names_are_scored(smol):
    prompts, tokenizer = ladder(smol, [2048])
    probe = prompts.trial(Target(2048)).probes[NEEDLE]
    scored = tokenizer.decode([probe.prompt.tokens[at] for at in probe.targets]).split()
    assert scored == [needle["name"].split()[1] for needle in probe.key["needles"]]


def test_perplexity_scores_the_same_unseen_prose_at_every_length_and_in_the_control(smol):
    prompts, tokenizer = ladder(smol, [2048, 8192])
    trials = [prompts.trial(Target(length)) for length in (2048, 8192)]
    probes = [trial.probes[PERPLEXITY] for trial in trials] + [trials[0].controls[0].request]
    (passage,) = {tokenizer.decode([probe.prompt.tokens[at] for at in probe.targets]) for probe in probes}
    assert "The visitor was" not in passage
    assert passage[:80] not in tokenizer.decode(trials[1].prompt.tokens)


def test_a_prompt_depends_on_its_seed_and_not_on_the_other_lengths(smol):
    def sha256(lengths, seed):
        return ladder(smol, lengths, seed=seed)[0].trial(Target(4096)).prompt.sha256

    assert sha256([4096], 0) == sha256([2048, 4096, 8192], 0) != sha256([4096], 1)


def test_default_prompts_are_those_of_earlier_releases(smol):
    assert ladder(smol, [2048, 4096, 8192])[0].describe()["sha256"][:16] == "fd5595ab7a74b8ad"


def test_hard_wrapping_changes_no_paragraph():
    paragraphs = [
        "It is a long sentence that goes on. And a second one.",
        "话说天下大势，分久必合，合久必分。周末七国分争。",
    ]
    wrapped = "\n\n".join(textwrap.fill(text, 12) for text in paragraphs)
    assert split_paragraphs(wrapped) == paragraphs


def test_a_corpus_is_read_once_through_and_its_language_is_seen(tmp_path):
    for name in ("一.txt", "二.MD", ".hidden.txt", "image.png"):
        (tmp_path / name).write_text(f"这是文件{name[0]}里的第一句话。这是第二句话。", encoding="gb18030")
    corpus = load_corpus(tmp_path, None)
    assert corpus.language == "zh"
    assert sorted("".join(corpus.sentences(5)).split()) == sorted(corpus.paragraphs)
    assert len(corpus.paragraphs) == 2


@pytest.mark.parametrize(
    ("prompt_cache", "timed", "probes"),
    [
        (True, "b6efb6edb838292a", "39de155b 5d630bc2 3e6ce03c 05e68927 3814bd8a"),
        (False, "bf0aa96d11d5084c", "53b8ef25 e5018bc7 3e6ce03c ace1de0d"),
    ],
)
def test_a_server_s_default_prompts_are_those_of_earlier_releases(smol, prompt_cache, timed, probes):
    prompts = Built(smol, [2048, 4096, 8192], server=(Capability.PROMPT_CACHE,) * prompt_cache)
    assert prompts.describe()["sha256"][:16] == timed
    trial = prompts.trial(Target(2048))
    asked = [*trial.probes.values(), *(control.request for control in trial.controls)]
    assert [probe.prompt.sha256[:8] for probe in asked] == probes.split()
