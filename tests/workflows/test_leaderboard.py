import json

import pytest

from edgectx.util.errors import InputError
from edgectx.workflows.leaderboard.entries import load_entries
from edgectx.workflows.leaderboard.ranking import leaderboard
from edgectx.workflows.leaderboard.text import render_leaderboard, tables
from tests.support.cli import edgectx, run
from tests.workflows.offline.test_grades import grade, written

WORDS = ["red", "green", "blue", "black"]


def scored(folder, name, refuses, corrected, integrated, unaided, questions=3):
    """The numbers say how many of the four keywords an answer has."""
    lines = [
        {
            "id": "r",
            "ability": "refusal",
            "answer": "I don't know." if refuses else "Red.",
            "answer_without_documents": "Red.",
        },
        {"id": "c", "ability": "correction", "answer": " ".join(WORDS[:corrected]), "keywords": WORDS},
        {"id": "i", "ability": "integration", "answer": " ".join(WORDS[:integrated]), "keywords": WORDS}
        | {"answer_without_documents": " ".join(WORDS[:unaided])},
    ]
    answers = written(folder / "answers.jsonl", *(line | {"question": "q"} for line in lines[:questions]))
    return str(written(folder / f"{name}.json", grade(answers)))


@pytest.fixture
def files(tmp_path):
    return [
        scored(tmp_path, "weak", False, 0, 1, 1),
        scored(tmp_path, "<b>learned", True, 4, 4, 4),
        scored(tmp_path, "reader", True, 2, 3, 0),
    ]


def test_entries_are_ranked_placed_and_correlated(files, tmp_path):
    page = tmp_path / "board.html"
    board = edgectx("leaderboard", *files, "--out", page, "--json").json
    weak, learned, reader = files
    assert [(e["source"], e["total"], e["contribution"]["value"]) for e in board["entries"]] == [
        (learned, 100, 2),
        (reader, 80, 3.5),
        (weak, pytest.approx(80 / 3), 0),
    ]
    assert [place["source"] for place in board["rankings"]["contribution"]] == [reader, learned, weak]
    assert [place["rank"] for place in board["rankings"]["refusal"]] == [1, 1, 3]
    assert board["quadrants"]["entries"][weak] == "low total, low contribution"
    assert board["correlations"][0]["r"] == pytest.approx(3**0.5 / 2)
    assert "100.0 (partial)" in render_leaderboard(board)
    assert [list(rows[0])[2] for rows in tables(board).values()][:3] == ["total", "contribution", "score"]
    html = page.read_text()
    assert ("<svg" in html, "&lt;b&gt;learned" in html, "<b>" in html) == (True, True, False)


def test_unlike_entries_are_left_out_with_the_reason(files, tmp_path):
    fewer = scored(tmp_path, "fewer", True, 4, 4, 0, questions=1)
    other = written(
        tmp_path / "other.json", json.loads((tmp_path / "weak.json").read_text()) | {"judge": {"name": "x"}}
    )
    board = leaderboard(load_entries([fewer, str(other), *files]))
    assert len(board["entries"]) == 3
    assert "other questions (1, against 3)" in board["left_out"][fewer]
    assert "judge (x)" in board["left_out"][str(other)]
    with pytest.raises(InputError, match="no SuperCLUE-RAG ratings"):
        leaderboard(load_entries([]))
    with pytest.raises(InputError, match="score --format cases --json"):
        load_entries([str(tmp_path / "answers.jsonl")])


def test_a_user_s_ratings_are_set_against_the_judge_s(files, tmp_path):
    own = tmp_path / "ratings.csv"
    own.write_text(
        "My ratings\nEntry;ID;Accuracy;Organization;note\n"
        "weak;c;2;;\nweak;i;2;3;x\nreader;i;3;;\nreader;r;5;;\n"
    )
    found = leaderboard(load_entries(files), ratings=own)["agreement"]
    assert found["dimensions"]["accuracy"] == {
        "ratings": 4,
        "exact": 0.5,
        "weighted_kappa": 0.875,
        "reason": None,
    }
    assert found["not_rated_by_judge"] == 1
    for line, cause in (
        ({"id": "c"}, "whose answer"),
        ({"entry": "weak", "id": "z"}, "no case 'z'"),
        ({"id": "c", "accuracy": 6}, "accuracy"),
    ):
        with pytest.raises(InputError, match=cause):
            leaderboard(load_entries(files), ratings=written(tmp_path / "ratings.jsonl", line))


@pytest.mark.exhaustive
def test_stored_runs_are_ranked_with_and_without_their_documents(tiny, tmp_path):
    passage = {"passages": ["The lamp is red."]}
    cases = written(
        tmp_path / "cases.jsonl",
        {"id": "i", "question": "What colour is the lamp?", "ability": "integration", "keywords": ["red"]}
        | passage,
        {"id": "r", "question": "Who made the lamp?", "ability": "refusal"} | passage,
    )
    for name in ("one", "two"):
        run(tiny, "512", "--cases", cases, "--without-documents", "--run-id", name, code=1)
    board = edgectx("leaderboard", "--json").json
    assert board["context"] == 512
    assert sorted((e["source"], e["scored"], e["contribution"]["pairs"]) for e in board["entries"]) == [
        ("one", 2, 2),
        ("two", 2, 2),
    ]
    assert "not at 1024" in edgectx("leaderboard", "one", "--length", "1k", code=2).stderr
