"""A baseline survives a release: its cases, manuals and system prompt change, and no regression hides."""

import itertools
import json
import re
from contextlib import closing
from pathlib import Path

import pytest

from edgectx import BenchOptions, InputError, load_result, run_bench
from edgectx.report.bench import render_bench_text
from edgectx.report.history import render_history
from edgectx.search.changes import causes, changes
from edgectx.search.points import TrendPoint
from edgectx.search.trends import arrange
from edgectx.workflows.compare import compare_runs
from tests.support.simulated import MIB, Simulated, gate
from tests.support.standin import StandIn


def case(number, **fields):
    return {"id": f"v{number}", "question": f"When does valve {number} open?", "keywords": "70"} | fields


FIVE = [case(number) for number in range(5)]
SUITE = """boards.lab.board = "lab.toml"
models.tiny.model = "{model}"
[defaults]
require = "512"
max_ttft = "none"
checks = "none"
cases = "cases.jsonl"
docs = "manual.md"
min_case_pass = 0.5
ttft_tolerance = 1000
decode_tolerance = 1
"""


@pytest.fixture
def release(tiny, tmp_path):
    """Gates at 1k. The first call is the baseline of the others. `wrong` numbers the valves that fail."""
    numbers = itertools.count()

    def release(
        cases=FIVE, wrong=(), manual="Each valve opens at 70 degrees.", says="At {} degrees.", **flags
    ):
        (folder := tmp_path / str(number := next(numbers))).mkdir()
        (folder / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
        (docs := folder / "docs").mkdir()
        (docs / "manual.md").write_text(manual)

        def answers(item, _length):
            if item.key["expect"] == "refuse":
                return "I do not know."
            return says.format(5 if int(re.search(r"\d+", item.key["question"])[0]) in wrong else 70)

        usual = {"require": "1k", "checks": "none", "cases": folder / "cases.jsonl", "docs": docs}
        usual |= {"judge": "rules", "min_case_pass": 0.4, "export": tmp_path / f"{number}.json"}
        usual |= {"baseline": tmp_path / "0.json"} if number else {}
        return gate(Simulated(answers=answers), tiny, run_id=f"r{number}", **usual | flags)

    return release


def regressed(result):
    return [each["name"] for each in result.verdict.regressions]


def test_an_unchanged_release_lists_nothing(release):
    release(wrong={0})
    result = release(wrong={0})
    assert (result.exit_code, result.verdict.baseline_changes) == (0, [])


def test_a_new_case_an_edited_manual_and_a_new_system_prompt_pass_and_are_listed(release):
    release()
    result = release([case(7), *FIVE], wrong={7}, manual="A valve opens at 70 degrees.", system="Be brief.")
    assert (result.exit_code, result.lengths[0].scores) == (0, {"cases": pytest.approx(5 / 6)})
    assert result.verdict.baseline_changes == [
        "The system prompt has changed.",
        "The documents, or their chunks, have changed.",
        '1 case was added: "When does valve 7 open?".',
    ]


@pytest.mark.planted("a new system prompt, manual or retrieval breaks cases that the floor lets through")
@pytest.mark.parametrize("change", [{"system": "Guess."}, {"manual": "Valves open at 5."}, {"top_k": 1}])
def test_a_change_of_the_product_that_breaks_the_same_cases_fails(release, change):
    release()
    result = release(wrong={1}, **change)
    assert (result.exit_code, result.lengths[0].failed) == (1, [])
    assert [each["detail"] for each in result.verdict.regressions] == [
        "cases at 1024 went from 1.00 to 0.80 on the 5 cases in common "
        '(no longer right: "When does valve 1 open?")'
    ]


@pytest.mark.planted("a failing case is removed, and makes up for one that broke")
def test_removing_a_case_that_failed_is_shown_and_not_rewarded(release):
    assert release(wrong={3, 4}).lengths[0].scores == {"cases": 0.6}
    result = release(FIVE[:3], wrong={0})
    assert (result.lengths[0].scores["cases"] > 0.6, regressed(result)) == (True, ["cases"])
    assert result.verdict.baseline_changes == [
        '2 cases were removed after failing: "When does valve 3 open?", "When does valve 4 open?".'
    ]


def test_removing_a_case_that_passed_is_no_regression(release):
    release(wrong={4})
    result = release(FIVE[3:], wrong={4})
    assert (result.exit_code, result.lengths[0].scores) == (0, {"cases": 0.5})
    assert result.verdict.baseline_changes[0].startswith("3 cases were removed after passing: ")


@pytest.mark.planted("new easy cases dilute one that broke")
def test_new_cases_do_not_dilute_a_regression(release):
    release()
    result = release([case(number) for number in range(12)], wrong={0})
    assert (result.lengths[0].scores["cases"] > 0.9, regressed(result)) == (True, ["cases"])


@pytest.mark.planted("the cases are renumbered, reordered and tagged, and one of them breaks")
def test_a_case_is_known_by_its_question(release):
    release(wrong={0})
    moved = [case(n, id=f"v{4 - n}", tags="valves", question=f"when does  valve {n} open?") for n in range(5)]
    same = release(moved[::-1], wrong={0})
    assert (same.exit_code, same.verdict.baseline_changes) == (0, [])
    assert regressed(release(moved[::-1], wrong={0, 4})) == ["cases"]


@pytest.mark.planted("a failing case's keywords are loosened, and make up for one that broke")
def test_an_edited_case_earns_nothing(release):
    release(wrong={4})
    loosened = [*FIVE[:4], case(4, keywords="degrees")]
    result = release(loosened, wrong={0, 4}, says="It opens at {} degrees.")
    assert (result.lengths[0].scores, regressed(result)) == ({"cases": 0.8}, ["cases"])
    assert result.verdict.baseline_changes[0].startswith(
        '1 case was edited after failing: "When does valve 4'
    )


@pytest.mark.planted("every case is edited in the release that breaks one")
def test_stricter_keywords_are_no_regression_and_a_worse_answer_to_an_edited_case_is(release):
    release()
    assert release([*FIVE[:4], case(4, keywords=["70", "Celsius"])]).exit_code == 0
    edited = [case(number, keywords=["70", "degrees"]) for number in range(5)]
    assert regressed(release(edited, wrong={2})) == ["cases"]


@pytest.mark.planted("a laxer judge makes up for a case that broke")
def test_another_judge_earns_nothing(release):
    release(wrong={4}, says="At {} degrees [1].", require_citations=True)
    result = release(wrong={0})
    assert (result.lengths[0].scores, regressed(result)) == ({"cases": 0.8}, ["cases"])
    assert result.verdict.baseline_changes[0].startswith("The judge has changed")


@pytest.mark.planted("of two cases that ask the same, the failing one is removed and the other breaks")
def test_cases_with_one_question_are_told_apart(release):
    twins = [case(0, id=name, passages=f"Model {name} opens at 70.", keywords=name) for name in ("5", "70")]
    release([*twins, case(1)])
    assert regressed(release([twins[1], case(1)], wrong={0})) == ["cases"]


def test_a_case_that_broke_within_the_tolerance_is_named(release):
    release()
    result = release(wrong={1}, score_tolerance=0.3)
    assert (result.exit_code, result.verdict.baseline_changes) == (
        0,
        ['At 1024, 1 of the 5 cases in common got worse, within the tolerance: "When does valve 1 open?".'],
    )


def test_the_last_case_to_refuse_may_go_and_a_question_may_be_reworded(release):
    release([*FIVE, {"question": "What does it cost?", "expect": "refuse"}])
    result = release([*FIVE[:4], case(4, question="At what heat does valve 4 open?")])
    assert (result.exit_code, result.verdict.baseline_changes) == (
        0,
        [
            '1 case was removed after passing: "What does it cost?".',
            '1 case was replaced after passing, and so not compared: "When does valve 4 open?".',
        ],
    )


@pytest.mark.planted("all the cases are replaced, and only the baseline was to hold them")
def test_with_no_case_in_common_the_floor_decides_and_no_floor_is_no_pass(release):
    release()
    others = [case(8), case(9)]
    result = release(others, wrong={8})
    assert result.exit_code == 0
    assert "because the two runs have no case in common: cases." in result.verdict.baseline_changes[-1]
    assert release(others, wrong={8, 9}).verdict.limited_by == ["cases"]
    assert release(others, wrong={8, 9}, min_case_pass=0).exit_code == 3


@pytest.mark.planted("a flag leaves out the cases or the prompts that the baseline would hold")
@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({"max_cases": 2}, "it asked 5 cases, and --case or --max-cases now leaves only 2"),
        ({"seed": 1}, "the seed was 0, and is now 1"),
        ({"answer_tokens": 512}, "--answer-tokens was 64, and is now 512"),
    ],
)
def test_flags_that_would_hide_a_regression_are_refused(release, flags, words):
    release()
    with pytest.raises(InputError, match=words):
        release(**flags)


@pytest.mark.planted("a new --max-cases asks as many cases as before, and not the one that broke")
def test_new_cases_do_not_make_up_for_those_that_a_flag_leaves_out(release):
    release()
    assert release([*FIVE, case(7)], max_cases=5).exit_code == 0
    with pytest.raises(InputError, match='now chooses among them, and leaves out "When does valve 4 open'):
        release([case(7), *FIVE], wrong={4}, max_cases=5)


def test_a_gate_without_the_baseline_s_cases_is_refused(release, tiny, tmp_path):
    release()
    with pytest.raises(InputError, match="the baseline checked cases"):
        gate(Simulated(), tiny, require="1k", checks="none", baseline=tmp_path / "0.json")


@pytest.mark.planted("a trend, a bench or a comparison hides a broken case behind a removed one")
def test_trends_and_comparisons_go_by_the_cases_in_common(release, tmp_path):
    results = [release(wrong={3, 4}), release(FIVE[:3]), release(FIVE[:3], wrong={0}, system="Guess.")]
    first, pruned, broken = points = list(map(TrendPoint.of, results))
    assert (changes(first, pruned), causes(first, pruned)) == ([], ["2 cases removed after failing"])
    assert [(each.worse, each.detail) for each in changes(first, broken)] == [
        (True, "cases at 1024 went from 1.00 to 0.67")
    ]
    (series,) = arrange(points, None)
    assert [(s.run_id, s.change.worse, s.causes) for s in series.steps] == [
        ("r2", True, ["another system prompt"])
    ]
    assert series.steps[0].change.detail == "cases at 1024 went from 1.00 to 0.67"
    assert "In run r1: 2 cases were removed after failing" in render_history([series])
    runs = compare_runs([str(tmp_path / f"{number}.json") for number in range(3)])["runs"][1:]
    judged = [each["judgement"] for run in runs for each in run["differences"] if each["name"] == "cases"]
    assert (judged, runs[1]["input_changes"][0]) == (["same", "worse"], "The system prompt has changed.")


@pytest.mark.planted("a new system prompt breaks a task")
def test_a_task_is_compared_across_system_prompts(tiny, tmp_path):
    flags = {"require": "1k", "checks": "niah_single_1", "samples": 4, "min_task_ratio": 0.5}
    gate(Simulated(), tiny, **flags, export=(baseline := tmp_path / "base.json"))
    board = Simulated(answers=lambda item, length: "no" if length > 512 and item.id == "0" else None)
    result = gate(board, tiny, **flags, system="Be brief, and never guess.", baseline=baseline)
    assert regressed(result) == ["niah_single_1"]


@pytest.mark.planted("fewer --samples leave out the questions that broke")
def test_a_gate_that_asks_less_of_a_task_than_its_baseline_is_refused(tiny, tmp_path):
    flags = {"require": "1k", "checks": "niah_single_1", "min_task_ratio": 0.3}
    gate(Simulated(), tiny, **flags, samples=4, export=(baseline := tmp_path / "base.json"))
    board = Simulated(answers=lambda item, length: "no" if length > 512 and item.id == "3" else None)
    assert regressed(gate(board, tiny, **flags, samples=5, baseline=baseline)) == ["niah_single_1"]
    with pytest.raises(InputError, match="it asked 4 questions of niah_single_1, and --samples now"):
        gate(board, tiny, **flags, samples=2, baseline=baseline)


@pytest.mark.slow
@pytest.mark.planted("a shorter first length moves the needles, and so leaves a worse perplexity uncompared")
def test_a_length_that_changes_the_baseline_s_prompts_is_refused(smol, tmp_path):
    flags = {"require": "1k", "checks": "perplexity,needle"}
    gate(Simulated(), smol, **flags, export=(baseline := tmp_path / "base.json"))
    assert regressed(gate(Simulated(loss=1.2), smol, **flags, baseline=baseline)) == ["perplexity"]
    with pytest.raises(InputError, match="its shortest length was 1024, and is now 768"):
        gate(Simulated(loss=1.2), smol, **flags, lengths="768", baseline=baseline)


@pytest.mark.slow
@pytest.mark.planted("needles are lost in the release that changes the system prompt")
def test_needles_are_compared_across_system_prompts(smol, tmp_path):
    flags = {"require": "1k", "checks": "needle", "min_needle_ratio": 0.3}
    gate(Simulated(), smol, **flags, export=(baseline := tmp_path / "base.json"))
    flags |= {"system": "Be brief.", "baseline": baseline}
    assert gate(Simulated(), smol, **flags).verdict.baseline_changes == ["The system prompt has changed."]
    assert regressed(gate(Simulated(misses_every=4), smol, **flags)) == ["needle"]


@pytest.mark.slow
@pytest.mark.planted("a bench's manual is edited, and breaks a case that the floor lets through")
def test_a_bench_holds_the_cases_in_common_and_lists_the_changes(tiny, tmp_path):
    (suite := tmp_path / "suite.toml").write_text(SUITE.format(model=tiny))

    def night(count, degrees, **options):
        (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, FIVE[:count])))
        lines = (f"Valve {n} opens at {70 if n else degrees} degrees." for n in range(5))
        (tmp_path / "manual.md").write_text(" ".join(lines))
        return run_bench(suite, BenchOptions(**options))

    def from_the_manual(text, cue=""):
        asked = re.search(r"When does valve (\d)", text)
        return re.search(rf"Valve {asked[1]} opens at \d+ degrees", text)[0] if asked else usual(text, cue)

    with closing(StandIn(tiny, window=10**6)) as server:
        usual, server.faults.answer = server.faults.answer, from_the_manual
        (tmp_path / "lab.toml").write_text(f'address = "{server.url}"\n[server]\nurl = "{server.url}"\n')
        night(2, 70)
        added, broken = (night(3, degrees, baseline="last-pass") for degrees in (70, 5))
    assert (added.exit_code, broken.exit_code) == (0, 1)
    assert added.jobs[0].baseline_changes == ['1 case was added: "When does valve 2 open?".']
    assert "since its baseline: 1 case was added" in render_bench_text(added)
    assert broken.jobs[0].reason.startswith("cases at 512 went from 1.00 to 0.67 on the 3 cases in common")
    assert broken.jobs[0].causes == ["other documents"]


@pytest.mark.planted("the board gets slower or needs more memory in the release that changes the prompts")
@pytest.mark.parametrize(
    ("fault", "found"),
    [
        ({"loss": 1.2}, []),
        ({"slowdowns": (2,)}, ["ttft"]),
        ({"decode_tps": (5,)}, ["decode"]),
        ({"extra_bytes": 100 * MIB}, ["memory"]),
        ({"perplexity": 1024}, ["context"]),
    ],
)
def test_other_timed_prompts_hold_speed_and_memory_and_leave_quality_to_its_limits(
    tiny, tmp_path, fault, found
):
    flags = {"require": "1k", "checks": "perplexity"}
    before = gate(Simulated(), tiny, **flags, export=(baseline := tmp_path / "base.json"))
    result = gate(Simulated(**fault), tiny, **flags, system="Be brief.", baseline=baseline)
    assert (regressed(result), result.exit_code) == (found, len(found))
    assert result.verdict.baseline_changes[-1] == (
        "Not compared, because the timed prompts have changed with the system prompt: perplexity. "
        "Only the limits apply until you export a new baseline."
    )
    assert "perplexity" not in [each.name for each in changes(TrendPoint.of(before), TrendPoint.of(result))]


def test_cases_that_an_earlier_release_graded_are_listed_and_held_to_the_floor(tiny):
    flags = {"require": "1k", "checks": "needle_grid", "depths": "0,100", "language": "zh", "judge": "rules"}
    flags |= {"cases": "starter", "max_cases": 1, "allow_change": "model", "min_case_pass": 0}
    flags |= {"ttft_tolerance": 1000, "decode_tolerance": 1, "memory_tolerance": "2GiB"}
    flags |= {"baseline": Path(__file__).parents[1] / "store/export-1-questions.json"}
    board = Simulated(answers=lambda item, _: None if "expected" in item.key else "不知道。")
    result = gate(board, tiny, **flags)
    said = "\n".join(result.verdict.baseline_changes)
    assert (result.exit_code, "added" in said, "removed" in said) == (0, False, False)
    assert "another version of edgectx graded the answers, by other rules: cases, refusal." in said
    assert gate(board, tiny, **flags | {"min_case_pass": 0.5}).verdict.limited_by == ["cases"]


@pytest.mark.slow
@pytest.mark.planted("a baseline of an earlier release has other prompts, and the board has got slower")
@pytest.mark.parametrize("version", [1, 2])
def test_an_earlier_release_s_export_is_held_on_speed_and_memory(smol, version, monkeypatch):
    # As a release that words its timed prompts anew.
    monkeypatch.setattr("edgectx.prompting.haystack.HaystackBuilder.ending", lambda *_: (300, 301))
    monkeypatch.setattr("tests.support.simulated._prepared", {})
    file = Path(__file__).parents[1] / f"store/export-{version}.json"
    flags = {"require": "768", "baseline": file}
    assert load_result(str(file)).lengths[0].perplexity < 100
    slow = gate(Simulated(loss=5), smol, **flags)
    assert {"ttft", "memory"} <= set(regressed(slow)) <= {"ttft", "decode", "memory"}
    wide = {"ttft_tolerance": 1000, "decode_tolerance": 1, "memory_tolerance": "2GiB"}
    result = gate(Simulated(loss=5), smol, **flags, **wide)
    assert (result.exit_code, result.lengths[0].perplexity > 100) == (0, True)
    assert re.search(
        r"edgectx's version.*: perplexity, needle.*new baseline", result.verdict.baseline_changes[-1]
    )
    assert gate(Simulated(needle=512), smol, **flags, **wide).verdict.limited_by == ["needle"]
