import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from edgectx.checks.rag.cases.case import make_case
from edgectx.checks.rag.cases.editing import add_case, edit_case
from edgectx.checks.rag.cases.files import read_cases, write_cases
from edgectx.util.errors import InputError

ENDINGS = ["jsonl", "csv", "yaml"]
FORMAT_1 = [
    {
        "id": "torque",
        "question": 'What torque, in "Nm", holds the lid?',
        "sources": [{"source": "manual.pdf", "pages": [3, 7, 8]}, "notes/lid.md"],
        "keywords": [["12", "twelve"], "Nm"],
        "reference": "The lid is tightened to 12 Nm.",
        "points": ["It takes 12 Nm.", {"statement": "Use a wrench.", "wordings": ["wrench"], "weight": 2}],
        "alternatives": [["It is hand tight."]],
        "ordered": True,
        "chunks": ["manual.pdf#4", {"quote": "tighten to 12", "source": "manual.pdf", "page": 3, "grade": 2}],
        "tags": ["lid", "torque"],
        "owner": "mechanics",
    },
    {"id": "007", "question": "最低温度是多少？", "keywords": ["-20", "no"], "ability": "correction"},
    {
        "id": "price",
        "question": "=What does it cost?",
        "expect": "refuse",
        "instruction": "Rely on the notice.",
        "passages": [{"text": "The bridge passed; it opens.\nToday.", "source": "notice", "page": 1}],
    },
]
ROWS = """id,question,keywords,sources,expect
lid,Which torque?,12 | twelve; Nm,manual.pdf:3,
cost,价格？,,,refuse
"""


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_cases(path)

    return read


@pytest.mark.parametrize("ending", ENDINGS)
def test_files_of_the_first_format_still_open(ending):
    cases = read_cases(Path(__file__).parent / "format-1" / f"cases.{ending}")
    assert cases == [make_case(fields, "") for fields in FORMAT_1]
    assert (cases[0].sources[0].pages, cases[0].keywords) == ((3, 7, 8), (("12", "twelve"), ("Nm",)))
    assert (cases[1].id, cases[1].keywords, cases[2].answerable) == ("007", (("-20",), ("no",)), False)


def test_a_case_to_answer_stays_one_whatever_its_ability():
    case = make_case({"question": "Why?", "ability": "refusal", "expect": "answer"}, "")
    assert make_case(case.fields(), "").answerable


AWKWARD = st.text("a7 ;|,:#='\"[]{}-\n\\中~\x85\u2028", min_size=1, max_size=6).filter(str.strip)


@pytest.mark.parametrize("ending", ENDINGS)
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=AWKWARD, words=st.lists(AWKWARD, min_size=1, max_size=2))
def test_any_case_reads_back_as_it_was_written(tmp_path, ending, text, words):
    fields = {"id": text, "question": text, "keywords": [words, text], "points": words, "tags": words}
    case = make_case(fields | {"sources": [{"source": text}], "chunks": [{"chunk": text}]}, "")
    write_cases(path := tmp_path / f"cases.{ending}", [case])
    assert read_cases(path) == [case]


@pytest.mark.parametrize(
    "saved",
    [
        ROWS.replace("\n", "\r\n").encode("utf-8-sig"),
        ROWS.encode("utf-16"),
        ROWS.encode("gb18030"),
        "Lid questions, draft 2\n\n" + ROWS.replace("\n", "\n,,,,\n\n"),
        ROWS.replace("; ", "\0").replace(",", ";").replace("12 | twelve\0Nm", '"12 | twelve; Nm"'),
        ROWS.replace(",", "\t"),
        f"```csv\n{ROWS}```\n",
        ROWS.replace(":3", "：３").replace("refuse", "ｒｅｆｕｓｅ。"),
        ROWS.replace("id,question,keywords,sources,expect", "ID, Query ,Keyword,Expected Sources,Behaviour"),
        ROWS.replace("refuse", " Refuse")
        .replace("manual.pdf:3,", "manual.pdf,,3")
        .replace("ct\n", "ct,page\n"),
    ],
    ids=[
        "bom",
        "utf-16",
        "gb18030",
        "title",
        "semicolons",
        "tabs",
        "fenced",
        "full-width",
        "titles",
        "pages",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(read, saved):
    plain = read("plain.csv", ROWS)
    assert (plain[0].keywords, plain[0].sources[0].pages) == ((("12", "twelve"), ("Nm",)), (3,))
    assert read("saved.CSV", saved) == plain


def test_values_stay_the_text_that_was_typed(read):
    (case,) = read("a.yaml", "cases:\n  - question: Version?\n    keywords: [no, 1.10, 010, 12:30]\n")
    assert case.keywords == (("no",), ("1.10",), ("010",), ("12:30",))
    assert read("a.jsonl", '{"Question": "Version?", "keywords": 70}')[0].id == case.id


BOMB = "a: &a [x,x,x,x,x,x,x,x,x,x]\n" + "".join(
    f"{name}: &{name} [{','.join([f'*{last}'] * 10)}]\n"
    for last, name in zip("abcdefg", "bcdefgh", strict=True)
)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "a.jsonl",
            '{"question": "a"}\n\n{"question": "b", "keywrods": 1}',
            "line 3: keywrods is not a known",
        ),
        ("a.jsonl", '{"question": "a"}\n{"question": "a"}', "line 2: the case q-.* is already at line 1"),
        ("a.jsonl", '{"question": "a", "expect": "maybe"}', "line 1: expect should be 'answer' or 'refuse'"),
        ("a.jsonl", '{"question": "a", "keywords": [[]]}', "line 1: keywords"),
        ("a.jsonl", '{"question": "a", "keywords": [" "]}', "line 1: keywords"),
        ("a.jsonl", '{"keywords": "a"}', "line 1: question is missing"),
        ("a.jsonl", '{"question": "a", "x": ' + "[" * 20 + "]" * 20 + "}", "nested more than 12"),
        ("a.jsonl", '{"question": "a", "sources": "a.pdf:1-99999999"}', "not a range of pages"),
        ("a.csv", "question,keywords\nWhich, then?,12\n", "line 2: '12' stands under no column"),
        ("a.csv", 'question,keywords\n"Open,12\nNext?,13\n', "line 2: not valid CSV"),
        ("a.csv", "prompt,keywords\nWhich?,12\n", "header with a column `question`"),
        ("a.yaml", "- question: a\n  keywords: b\n  question: c\n", "line 3: question is given twice"),
        ("a.yaml", "- question: a\n- question: b: c\n", "line 2: not valid YAML"),
        ("a.yaml", "- question: " + "[" * 100_000, "line 1: .*nest"),
        ("a.yaml", "- &a {question: *a}", "nested more than 12"),
        ("a.yaml", BOMB + "cases: [{question: a, tags: *h}]", "aliases written out"),
        ("a.yaml", "\n", "holds no cases"),
        ("a.xlsx", "PK", "save as CSV"),
    ],
    ids=lambda value: value[:24],
)
def test_a_wrong_file_is_told_by_its_cause_and_line(read, monkeypatch, name, content, cause):
    monkeypatch.setattr("edgectx.checks.rag.cases.yaml_list.MAX_VALUES", 10_000)
    with pytest.raises(InputError, match=cause):
        read(name, content)


def test_a_change_to_yaml_keeps_its_comments_and_other_lines(tmp_path):
    first, last = (
        "# Ours\ncases:\n  - {id: a, question: One?}  # kept\n",
        "\n  # About c\n  - id: c\n    question: C?\n",
    )
    (path := tmp_path / "a.yaml").write_text(
        f"{first}  - id: b\n    question: >\n      Two?\n    tags: x\n{last}"
    )
    edit_case(path, "b", {"keywords": ["2"], "tags": None})
    add_case(path, {"id": "d", "question": "D?"})
    edited = "  - id: b\n    question: Two?\n    keywords: ['2']\n"
    assert path.read_text() == f"{first}{edited}{last}  - id: d\n    question: D?\n"
    edit_case(path, "b", None)
    assert [case.id for case in read_cases(path)] == ["a", "c", "d"]


def test_a_change_to_a_sheet_keeps_its_title_delimiter_and_own_columns(tmp_path):
    (path := tmp_path / "a.csv").write_text("Draft\nID;Query;Owner\na;One?;lab\n")
    add_case(path, {"id": "b", "question": "=1+1", "keywords": "2"})
    assert path.read_text("utf-8-sig") == "Draft\nID;Query;Owner;keywords\na;One?;lab;\nb;'=1+1;;2\n"


@pytest.mark.parametrize(
    ("name", "content", "fields"),
    [
        ("a.jsonl", json.dumps({"id": "a", "question": "One?"}), {"id": "a", "question": "Again?"}),
        ("a.jsonl", '{"question": "cut sh', {"question": "Two?"}),
        ("a.yaml", "[{id: a, question: One}, {id: b, question: Two}]", {"question": "Three?"}),
    ],
)
def test_a_change_that_cannot_be_made_leaves_the_file_as_it_was(tmp_path, name, content, fields):
    (path := tmp_path / name).write_text(content)
    with pytest.raises(InputError):
        add_case(path, fields)
    assert path.read_text() == content
