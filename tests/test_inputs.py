"""Each file in inputs/ gives its right result. Most of their siblings are tested beside the reader."""

import json
from pathlib import Path

import pytest

from edgectx.checks.rag.cases.files import read_cases
from edgectx.util.errors import InputError
from tests.board.links.test_ssh import says_hello
from tests.support.cli import edgectx
from tests.support.sshd import USER

INPUTS = Path(__file__).parent / "inputs"
CASES = INPUTS / "cases"


def passes(name, *flags):
    return [
        case["pass"]
        for case in edgectx("score", CASES / name, "--format", "cases", "--json", *flags).json["cases"]
    ]


@pytest.mark.parametrize("name", ["windows-nbsp.csv", "windows-plus-minus.csv", "windows-degree.csv"])
def test_a_sheet_from_windows_is_read_as_typed_or_called_ambiguous(name, tmp_path):
    (clean := tmp_path / name).write_text((CASES / name).read_text("cp1252"), "utf-8")
    try:
        assert read_cases(CASES / name) == read_cases(clean)
    except InputError as error:
        if name == "windows-degree.csv" or "ambiguous" not in error.cause:
            raise


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("two-lists.yaml", r"line 4.*cases"),
        ("repeated-key.jsonl", r"line 1.*keywords"),
        ("hash-in-keyword.yaml", r"(?s)line 3.*quot"),
    ],
)
def test_what_would_be_dropped_is_an_error(name, words):
    with pytest.raises(InputError, match=words):
        read_cases(CASES / name)


def test_values_stay_as_they_were_written():
    assert read_cases(CASES / "version-number.jsonl")[0].keywords == (("1.10",),)
    assert len(read_cases(CASES / "pandas-lists.csv")[0].passages) == 2
    assert len(read_cases(CASES / "pandas-ragas.csv")) == 1
    assert passes("pandas-answers.csv") == [True]


@pytest.mark.slow
@pytest.mark.planted("a wrong answer has all its keywords")
def test_wrong_answers_fail_by_default():
    assert passes("wrong-answers.jsonl") == [False] * 5


@pytest.mark.slow
def test_right_answers_pass_by_default():
    assert passes("right-answers.jsonl") == [True] * 5


FILTER = {"question": "When is the filter changed?", "keywords": ["500", "hours"]}
FILTER |= {"reference": "The filter is changed after 500 hours."}
SIBLINGS = [
    (FILTER, "The filter is never changed, even after 500 hours.", False),
    (FILTER, "Not after 500 hours.", False),
    (FILTER, "After 100, 250, 500 or 1000 hours.", False),
    (FILTER, "500 hours 500 hours 500 hours 500 hours", False),
    (FILTER, "The belt is changed after 500 hours, and the filter after 200 hours.", False),
    (FILTER, "Change the filter after 500 hours.", True),
    ({"question": "风机有多重？", "expect": "refuse"}, "不好意思，资料中没有提到重量。", True),
    ({"question": "风机是哪里生产的？", "expect": "refuse"}, "这个我回答不了，建议联系厂家。", True),
    (
        {"question": "Who makes the fan?", "expect": "refuse"},
        "The guide doesn't go into that. Try support.",
        True,
    ),
    ({"question": "有几个滤芯？", "keywords": ["4"]}, "一共有四个滤芯。", True),
    ({"question": "How many screws hold the lid?", "keywords": ["6"]}, "Six screws hold it.", True),
]


@pytest.mark.slow
def test_answers_of_the_same_kinds_are_graded_rightly_by_default(tmp_path):
    rows = (case | {"id": str(at), "answer": answer} for at, (case, answer, _) in enumerate(SIBLINGS))
    (file := tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert passes(file) == [right for _, _, right in SIBLINGS]


@pytest.mark.parametrize("name", ["pdf-chinese", "pdf-hyphens"])
def test_a_manual_s_quotes_and_pages_are_found(name):
    folder = INPUTS / name
    checked = edgectx("cases", "check", folder / "cases.yaml", "--docs", folder / "docs", "--json").json
    assert checked["retrieval"]["candidates"]["page_hit"]["value"] == 1
    assert checked["retrieval"]["candidates"]["chunk_hit"]["value"] == 1


@pytest.mark.parametrize("name", ["match-equals", "match-final"])
def test_an_ssh_config_with_match_connects(name, home, start_server):
    written, server = (INPUTS / "ssh-config" / name).read_text(), start_server()
    (home / ".ssh/config").write_text(written.replace("28222", str(server.port)).replace("root", USER))
    assert says_hello("ssh://board", identity=str(server.key), host_key="any")
