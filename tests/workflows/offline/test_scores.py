import json

import pytest

from edgectx.checks.benchmarks.tasks.catalog import SUITES
from edgectx.util.errors import InputError
from edgectx.workflows.offline.options import ScoreOptions
from edgectx.workflows.offline.scorecard import render_scores
from edgectx.workflows.offline.scores import score_files
from tests.support.system import shared_file

QUICK = (
    "hotpotqa",
    "lcc",
    "multifieldqa_en",
    "passage_count",
    "passage_retrieval_en",
    "samsum",
    "trec",
    "triviaqa",
)


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def score(path, format_, **options):
    found = score_files([path], ScoreOptions(format=format_, **options))
    assert f"{found['mode']} mode" in render_scores(found)
    return found


def ruler_rows(right, wrong=0, **fields):
    return [
        {"index": 7, "outputs": ["1234567"], "pred": pred, **fields}
        for pred in ["1234567"] * right + ["?"] * wrong
    ]


@pytest.mark.parametrize(
    "name",
    [
        *QUICK,
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("multifieldqa_zh", "dureader", "qmsum")),
    ],
)
def test_fault_14_longbench_s_recorded_scores_are_reproduced(name):
    recorded = json.loads(shared_file("longbench/predictions/result.json").read_text())
    found = score(shared_file(f"longbench/predictions/{name}.jsonl"), "longbench")
    assert (found["score"], found["unscored"]) == (recorded[name], 0)
    assert found["interval"][0] < found["score"] < found["interval"][1]
    assert sum(row["scored"] for row in found["by_length"]) == found["scored"]


@pytest.mark.parametrize(("name", "published"), [("tpo", 84.38), ("coursera", 75.58)])
def test_l_eval_s_published_scores_are_reproduced(name, published):
    path = shared_file(f"leval/{name}.pred.jsonl")
    assert score(path, "leval")["score"] == pytest.approx(published, abs=0.01)
    assert score(path, "leval", mode="strict")["score"] < published


def test_strict_mode_accepts_right_replies_to_ruler_s_own_prompts(tmp_path):
    rows = [json.loads(line) for line in shared_file("ruler/niah_multikey_3.jsonl").read_text().splitlines()]
    for row in rows:
        row["pred"] = f"{row['input'].rpartition('?')[2]}: {row['outputs'][0]}."
    assert score(write(tmp_path / "niah_multikey_3.jsonl", rows), "ruler", mode="strict")["score"] == 100


def test_fault_1_an_echoed_prompt_scores_nothing_and_is_counted(tmp_path):
    row = {"input": "The locker code is 4471902. Code?", "outputs": ["4471902"]}
    row["pred"] = "The locker code is 4471902 . Code ? no idea"
    found = score(write(tmp_path / "qa_2.jsonl", [row]), "ruler")
    assert (found["score"], found["echoed"]) == (0, 1)


def test_fault_4_a_reply_cut_off_in_thinking_is_flagged(tmp_path):
    path = write(tmp_path / "vt.jsonl", [{"outputs": ["4471902"], "pred": "<think>maybe 4471902"}])
    assert (score(path, "ruler")["score"], score(path, "ruler")["cut_off_in_thinking"]) == (0, 1)


def test_a_thought_that_the_template_opened_can_be_declared(tmp_path):
    path = write(
        tmp_path / "vt.jsonl", [{"outputs": ["77"], "pred": pred} for pred in ("hm</think>77", "maybe 77")]
    )
    assert "--starts-in-thinking" in score(path, "ruler")["notes"][0]
    found = score(path, "ruler", starts_in_thinking=True)
    assert (found["score"], found["cut_off_in_thinking"]) == (50, 1)


def test_fault_16_lines_with_the_same_index_are_all_scored(tmp_path):
    found = score(write(tmp_path / "niah_single_1-0.jsonl", ruler_rows(1, 1)), "ruler")
    assert (found["score"], found["scored"]) == (50, 2)


@pytest.mark.parametrize("mode", ["compatible", "strict"])
def test_fault_17_failed_calls_do_not_vanish(tmp_path, mode):
    row = {"_id": "x", "answer": "B", "difficulty": "easy", "length": "short", "pred": None}
    rows = [row | {"response": "The correct answer is (B)"}] * 5
    rows += [row | {"response": None, "length": "long", "difficulty": "hard"}] * 5
    found = score(write(tmp_path / "some-model.jsonl", rows), "longbench", mode=mode)
    assert (found["score"], found["scored"], found["unscored_reasons"]) == (50, 5, {"no reply": 5})
    assert [(row["length"], row["score"]) for row in found["by_length"]] == [("short", 100), ("long", None)]
    assert found["datasets"][0]["parts"] == {"easy": 100, "hard": None}


def test_a_line_without_an_expected_answer_is_neither_right_nor_wrong(tmp_path):
    rows = [*ruler_rows(1), {"outputs": [], "pred": "x"}, {"outputs": [""], "pred": "x"}]
    found = score(write(tmp_path / "vt.jsonl", rows), "ruler")
    assert (found["score"], found["scored"], found["unscored"]) == (100, 1, 2)


def test_longbench_e_is_split_by_length(tmp_path):
    rows = [
        {"pred": p, "answers": ["fox"], "length": n} for p, n in (("fox", 8000), ("fox", 3999), ("dog", 4000))
    ]
    found = score(write(tmp_path / "hotpotqa_e.jsonl", rows), "longbench")
    assert [(row["length"], row["score"]) for row in found["by_length"]] == [
        ("0-4k", 100),
        ("4-8k", 0),
        ("8k+", 100),
    ]


def test_different_data_sets_are_never_merged(tmp_path):
    for name in ("hotpotqa", "lcc"):
        write(tmp_path / "pred" / f"{name}.jsonl", [{"pred": "fox", "answers": ["fox"]}])
    found = score(tmp_path / "pred", "longbench")
    assert (found["score"], [data_set["score"] for data_set in found["datasets"]]) == (None, [100, 100])
    assert "different kinds" in found["unmeasured"]["score"]


def test_l_eval_s_rouge_is_a_geometric_mean_and_judged_lines_stay_counted(tmp_path):
    row = {"gt": "The cat sat on the mat", "my-model_pred": "the mat, the CAT", "evaluation": "rouge"}
    found = score(write(tmp_path / "news_summ.pred.jsonl", [row, row | {"evaluation": "LLM"}]), "leval")
    assert found["datasets"][0]["parts"] == {"rouge_1": 80, "rouge_2": 50, "rouge_l": 40}
    assert found["score"] == pytest.approx((80 * 50 * 40) ** (1 / 3), abs=1e-4)
    assert found["unscored_reasons"] == {"left to a judge": 1}


def test_l_eval_s_topics_are_averaged_by_their_place(tmp_path):
    rows = [{"gt": "Art", "m_pred": pred, "evaluation": "exam"} for pred in ("art", "no", "no", "art")]
    found = score(write(tmp_path / "topic_retrieval_longchat.pred.jsonl", rows), "leval")
    assert found["score"] == pytest.approx(100 / 3, abs=1e-4)


@pytest.fixture
def ruler_run(tmp_path):
    """Scores of 100, 90, 80 and 90, filed as RULER files them."""
    for length, right in {512: 10, 4096: 9, 8192: 8, 16384: 9}.items():
        write(tmp_path / "run" / str(length) / "data" / "vt" / "validation.jsonl", [{"outputs": ["1"]}])
        for task in SUITES["ruler"]:
            rows = ruler_rows(right, 10 - right, length=length * 3 // 4)
            rows = [row | {"outputs": ["fox"], "pred": row["pred"].replace("1234567", "fox")} for row in rows]
            write(tmp_path / "run" / str(length) / "pred" / f"{task}.jsonl", rows)
    return tmp_path / "run"


def test_a_ruler_run_gives_its_averages_and_effective_length(ruler_run):
    found = score(ruler_run, "ruler")
    assert [(row["length"], row["score"]) for row in found["by_length"]] == [
        (512, 100),
        (4096, 90),
        (8192, 80),
        (16384, 90),
    ]
    assert found["effective"]["averages"] == {"plain": 90, "increasing": 88, "decreasing": 92}
    assert (found["effective"]["length"], found["effective"]["at_least"], found["notes"]) == (16384, True, [])
    assert score(ruler_run, "ruler", mode="strict")["effective"]["length"] == 4096
    assert score(ruler_run, "ruler", threshold=100)["effective"]["length"] is None


def test_the_threshold_may_come_from_a_control(ruler_run):
    found = score(ruler_run, "ruler", mode="strict", control="4k")["effective"]
    assert (found["threshold"], found["length"]) == (76.5, 16384)
    with pytest.raises(InputError, match="--control needs 1024"):
        score(ruler_run, "ruler", control="1k")


def test_a_task_missing_at_one_length_leaves_the_effective_length_unmeasured(ruler_run):
    (ruler_run / "16384" / "pred" / "cwe.jsonl").unlink()
    found = score(ruler_run, "ruler")
    assert (found["effective"], found["unmeasured"]["effective"]) == (
        None,
        "not every task has a score at every length",
    )


def test_failed_calls_without_a_length_cannot_drop_out_of_the_effective_length(tmp_path):
    path = write(tmp_path / "vt.jsonl", [*ruler_rows(1, length=4096), {"outputs": ["1"], "pred": None}])
    assert score(path, "ruler")["effective"] is None


def test_failed_calls_in_the_control_do_not_lower_the_line(tmp_path):
    failed = [{"outputs": ["1"], "pred": None, "length": 500}] * 4
    rows = ruler_rows(6, length=500) + failed + ruler_rows(6, 4, length=4000)
    found = score(write(tmp_path / "vt.jsonl", rows), "ruler", control="512")["effective"]
    assert (found["threshold"], found["length"]) == (85, None)


def test_a_score_of_exactly_the_control_s_share_passes(tmp_path):
    path = write(tmp_path / "vt.jsonl", ruler_rows(20, 4, length=500) + ruler_rows(17, 7, length=4000))
    assert score(path, "ruler", control="512")["effective"]["length"] == 4096


def test_a_control_that_fails_leaves_it_unmeasured_too(tmp_path):
    path = write(tmp_path / "vt.jsonl", ruler_rows(1, 3, length=500) + ruler_rows(1, 3, length=3200))
    assert "the control scores 25" in score(path, "ruler", control="512")["unmeasured"]["effective"]
    assert [row["length"] for row in score(path, "ruler")["by_length"]] == [512, 3328]


@pytest.mark.parametrize(
    ("name", "row", "options", "message"),
    [
        ("vt", {"outputs": ["1"]}, {}, "holds no predictions"),
        ("vt", {"pred": "1"}, {}, "line 1: the field 'outputs' is missing"),
        ("vt", {"pred": ["1"], "outputs": ["1"]}, {}, "the field 'pred' is wrong"),
        ("mine", {"pred": "1", "outputs": ["1"]}, {}, "Give --dataset"),
        ("mine", {"pred": "1", "outputs": ["1"]}, {"dataset": "cww"}, "Did you mean cwe"),
        ("vt", {"pred": "1", "outputs": ["1"]}, {"mode": "stric"}, "Did you mean strict"),
        ("vt", {"pred": "1", "outputs": ["1"]}, {"threshold": 101}, "from 0 to 100"),
        ("vt", {"pred": "1", "outputs": ["1"]}, {"format_": "cases"}, "--format"),
        ("trec", {"pred": "1", "answers": ["1"]}, {"format_": "longbench"}, "all_classes"),
        (
            "tpo",
            {"m_pred": "A", "gt": "A", "evaluation": "quiz"},
            {"format_": "leval"},
            "not one of L-Eval's",
        ),
    ],
)
def test_wrong_input_is_told_its_cause(tmp_path, name, row, options, message):
    with pytest.raises(InputError, match=message):
        score(write(tmp_path / f"{name}.jsonl", [row]), **{"format_": "ruler", **options})
