import json

import pytest

from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from edgectx.workflows.offline.options import PromptOptions, ScoreOptions
from edgectx.workflows.offline.prompts import write_prompts
from edgectx.workflows.offline.scores import score_files
from tests.checks.benchmarks.tasks.solvers import solver


class Notes(Progress, list):
    note = list.append


@pytest.fixture
def prompts(tiny, tmp_path):
    def write(task, **options):
        notes = Notes()
        write_prompts(
            PromptOptions(**{"model": tiny, "task": task, "out": tmp_path / "out.jsonl", **options}), notes
        )
        lines = (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()
        return list(map(json.loads, lines)), "\n".join(notes)

    return write


@pytest.mark.parametrize(("suite", "language", "tasks"), [("ruler", "en", 13), ("needlebench", "zh", 3)])
def test_a_suite_goes_out_and_its_solved_lines_come_back(prompts, tmp_path, suite, language, tasks):
    rows, notes = prompts(suite, lengths="2k,3k", samples=1, language=language)
    assert [row["index"] for row in rows] == list(range(2 * tasks))
    assert ("stand-in qa_2_generated takes the place of qa_2" in notes) == (suite == "ruler")
    for row in rows:
        row["pred"] = (
            solver(language).solve(row["task"], row["input"]) if row["context"] == 2048 else "Sorry."
        )
    (tmp_path / "pred.jsonl").write_text(json.dumps(rows))
    found = score_files([tmp_path / "pred.jsonl"], ScoreOptions(format="ruler", mode="strict"))
    assert [row["score"] for row in found["by_length"]] == [100, 0]
    assert (found["effective"]["length"], found["effective"]["at_least"]) == (2048, False)
    assert len(found["datasets"]) == tasks


def test_needle_is_a_grid_of_eleven_depths_by_default(prompts):
    rows, _ = prompts("needle", lengths="512", tokens=True, system="Be brief.")
    assert [row["depth"] for row in rows] == list(range(0, 101, 10))
    assert all(len(row["tokens"]) + row["answer_tokens"] == row["length"] for row in rows)


def test_the_user_s_needle_chooses_the_language_and_is_told_its_answer(prompts):
    rows, notes = prompts(
        "needle", lengths="512", depths="50", needle=["钥匙在水壶下面。"], question="钥匙在哪？"
    )
    assert rows[0]["input"].startswith("请阅读")
    assert "must hold '水壶下面'" in notes


def test_a_data_set_is_written_whole_and_what_cannot_fit_is_counted(prompts, tmp_path):
    row = {"input": "Who?", "context": "One\u2028two \ud83d " * 200, "answers": ["x"], "length": 9}
    (tmp_path / "qasper.jsonl").write_text(json.dumps([row, row | {"input": "Who? " * 500}, row]))
    rows, notes = prompts("longbench/qasper", lengths="1k", data=str(tmp_path))
    assert [row["id"] for row in rows] == ["0", "2"]
    assert "1 left out" in notes
    assert "In 2 of 2, the middle of the document is cut out" in notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lengths": "2k,256"}, r"vt needs a length of at least \d+ tokens, and has 256"),
        ({"lengths": "long"}, "--lengths"),
        ({"samples": 0}, "--samples is 0"),
        ({"language": "fr"}, "en or zh"),
        ({"needle": ["A secret."]}, "--needle applies only to needle"),
        ({"out": "."}, "is a folder"),
    ],
)
def test_wrong_input_leaves_an_earlier_file_as_it_was(prompts, tmp_path, options, message):
    (tmp_path / "out.jsonl").write_text("earlier")
    with pytest.raises(InputError, match=message):
        prompts("vt", **{"samples": 1, **options})
    assert (tmp_path / "out.jsonl").read_text() == "earlier"
