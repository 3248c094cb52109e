"""Each file in inputs/ gives its right result. Its siblings are tested beside the reader."""

import shutil
from pathlib import Path

import pytest

from edgectx.board.links.ssh.config import resolve
from edgectx.checks.rag.cases.files import read_cases
from edgectx.util.errors import InputError
from tests.support.cli import edgectx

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


@pytest.mark.parametrize("name", ["pdf-chinese", "pdf-hyphens"])
def test_a_manual_s_quotes_and_pages_are_found(name):
    folder = INPUTS / name
    checked = edgectx("cases", "check", folder / "cases.yaml", "--docs", folder / "docs", "--json").json
    assert checked["retrieval"]["candidates"]["page_hit"]["value"] == 1


@pytest.mark.parametrize("name", ["match-equals", "match-final"])
def test_an_ssh_config_with_match_is_read(name, home):
    shutil.copy(INPUTS / "ssh-config" / name, home / ".ssh/config")
    assert resolve("board").port == 28222
