"""What holds for every generated task, in each language."""

import hashlib
import json
import re
from dataclasses import asdict
from statistics import fmean

import pytest

from edgectx.checks.benchmarks.scoring.scorers import Mode, score_answer
from edgectx.checks.benchmarks.tasks.catalog import GENERATED_TASKS
from edgectx.core.samples import Unmeasured
from tests.checks.benchmarks.tasks.solvers import solver

every_task = pytest.mark.parametrize("name", GENERATED_TASKS)
each_language = pytest.mark.parametrize("language", ["en", "zh"])


def without_evidence(name, language, question):
    text, answers = question.message, question.expected["answers"]
    if name.startswith("atc"):
        asked = re.findall(solver(language).name, text.rpartition("\n\n")[2])
        for template in solver(language).phrases["family"]["statements"]:
            text = (
                solver(language)
                .pattern(template)
                .sub(lambda link: "" if {link["elder"], link["younger"]} & set(asked) else link[0], text)
            )
        return text
    for evidence in question.needles or answers:
        text = re.sub(
            rf"(?<![a-z]){re.escape(evidence)}" + ("" if question.needles else "(?![a-z])"), "", text
        )
    return text


def check(bench, name, language, length, count):
    task = bench.task(name, language, depths=(0, 35, 100))
    questions = task.questions(length, 1 if task.has_depth else count)
    assert not isinstance(questions, Unmeasured), questions
    blind = []
    for question in questions:
        assert question.prompt_tokens == len(bench.tokens(question))
        assert 0 <= length - question.answer_tokens - question.prompt_tokens <= max(16, 0.02 * length)
        assert "\ufffd" not in question.message
        if task.has_depth:
            assert bench.depth(question, question.needles[0]) == pytest.approx(question.depth, abs=5)
        reply = solver(language).solve(name, question.message)
        assert [score_answer(question.metric, question.expected, reply, mode) for mode in Mode] == [1, 1]
        guess = solver(language).solve(name, without_evidence(name, language, question))
        blind.append(score_answer(question.metric, question.expected, guess, Mode.STRICT))
    assert fmean(blind) == 0


@every_task
@each_language
def test_it_fills_the_length_and_only_the_evidence_solves_it(bench, name, language):
    # Four, for each kind of question about a family.
    check(bench, name, language, 2048, 4 if name.startswith("atc") else 2)


@pytest.mark.slow
@each_language
def test_the_same_holds_for_a_byte_pair_tokenizer(byte_pair_bench, language):
    for name in GENERATED_TASKS:
        check(byte_pair_bench, name, language, 4096, 1)


@pytest.mark.slow
@every_task
@each_language
def test_the_same_holds_for_a_real_tokenizer_at_2k_4k_and_8k(real_bench, name, language):
    for length in (2048, 4096, 8192):
        check(real_bench, name, language, length, 2)


def test_fault_5_a_length_that_cannot_hold_it_is_told_the_least_that_can(bench):
    for name in GENERATED_TASKS:
        refusal = bench.task(name).questions(64, 1)
        least = int(re.search(r"at least (\d+) tokens", refusal.reason)[1])
        assert name in refusal.reason
        assert isinstance(bench.task(name).questions(least - 1, 1), Unmeasured)
        assert bench.task(name).questions(least, 1)[0].prompt_tokens < least


def test_a_short_length_has_the_same_needles_and_so_is_a_control(bench):
    for name in (name for name in GENERATED_TASKS if not name.startswith("atc")):
        (short,), (long,) = (bench.task(name).questions(length, 1) for length in (2048, 3072))
        assert (short.id, short.depth, short.needles, short.expected) == (
            long.id,
            long.depth,
            long.needles,
            long.expected,
        )


def digest(bench, language, seed):
    questions = [bench.task(name, language, seed=seed).questions(2048, 1)[0] for name in GENERATED_TASKS]
    return [hashlib.sha256(json.dumps(asdict(question)).encode()).hexdigest() for question in questions]


@pytest.mark.parametrize(("language", "pinned"), [("en", "17dc68d9d31c"), ("zh", "a3bd85e0492a")])
def test_the_seed_alone_decides_the_prompts(bench, language, pinned):
    """The pin holds across processes and machines. Scores on other prompts can't be compared."""
    first = digest(bench, language, 0)
    assert hashlib.sha256("".join(first).encode()).hexdigest()[:12] == pinned
    assert not set(first) & set(digest(bench, language, 1))


def test_a_long_prompt_is_sized_from_a_sample_and_still_fills_its_length(bench):
    check(bench, "niah_multikey_1", "en", 40_960, 1)


def test_a_question_is_the_same_alone_as_among_the_others(bench):
    task = bench.task("niah_single_2")
    six = task.questions(1024, 6)
    assert [task.question(1024, number) for number in (5, 4)] == [six[5], six[4]]
    assert [question.id for question in six] == list("012345")
    assert {question.depth // 34 for question in six} == {0, 1, 2}


def test_a_graph_has_second_parents_and_a_tree_has_only_branches(bench):
    def most(name, end):
        links = solver("en").links(bench.task(name).questions(4096, 1)[0].message)
        return max(sum(other[end] == link[end] for other in links) for link in links)

    assert (most("atc_chain", 0), most("atc_chain", 1)) == (1, 1)
    assert most("atc_tree", 0) > 1 == most("atc_tree", 1)
    assert most("atc_graph", 1) == 2


def test_fewer_repeats_at_a_short_length_are_not_silent(bench):
    (short,), (long,) = (bench.task("cwe").questions(length, 1) for length in (2048, 8192))
    assert "where RULER has 30 and 3" in short.remark
    assert long.remark is None
    assert long.message.count(f" {long.expected['answers'][0]} ") in (29, 30)


@pytest.mark.parametrize(
    ("name", "guesses"),
    [
        ("niah_multikey_2", r"\d{7}"),
        ("niah_multikey_3", r"[0-9a-f-]{36}"),
        ("cwe", r"[a-z]{4,}"),
        ("fwe", r"\b[a-z]{6}\b"),
        ("news", r"\b[A-Z][a-z]{7}\b"),
        ("qa_2_generated", r"\b[A-Z][a-z]{7}\b"),
        ("meeting", r"\d{5}"),
        ("code_bug", r"[a-z]+_[a-z]+"),
    ],
)
def test_fault_9_listing_every_candidate_passes_only_in_compatible_mode(bench, name, guesses):
    (question,) = bench.task(name).questions(4096, 1)
    reply = ", ".join(re.findall(guesses, question.message.partition("\n\n")[2]))
    assert [score_answer(question.metric, question.expected, reply, mode) for mode in Mode] == [1, 0]
