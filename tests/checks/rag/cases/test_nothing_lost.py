"""No case or value is dropped or changed without a word."""

import csv
import json

import pytest

from edgectx.checks.rag.cases.editing import add_case, edit_case
from edgectx.checks.rag.cases.files import read_cases
from edgectx.util.errors import InputError
from tests.support.cli import edgectx, finish, start

# The first eight digits of their hashes are the same.
TWINS = ("What does error 27879 mean?", "What does error 45049 mean?")


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (path := tmp_path / name).write_text(content)
        return read_cases(path)

    return read


def score(path, content, code=0):
    path.write_text(content)
    return edgectx("score", path, "--format", "cases", "--json", code=code)


@pytest.mark.planted("a keyword is cut at its #")
def test_a_keyword_is_not_cut_at_a_hash(tmp_path):
    content = "- question: Which fuse?\n  keywords: fuse #2\n  answer: Pull fuse 9.\n"
    assert "line 2: YAML reads the # after 'fuse'" in score(tmp_path / "a.yaml", content, 2).stderr


@pytest.mark.planted("a repeated key drops a keyword")
def test_a_repeated_key_does_not_drop_a_keyword(tmp_path):
    content = '\n{"question": "Which fuse?", "keywords": "F2", "keywords": "fuse", "answer": "Fuse F9."}'
    assert "line 2: keywords is given twice" in score(tmp_path / "a.jsonl", content, 2).stderr


@pytest.mark.planted("a second list of cases is dropped")
def test_a_second_list_is_not_dropped(tmp_path):
    case = "\n  - {question: Which fuse, keywords: F2, answer: %s}\n"
    content = f"cases:{case % 'F2'}Cases:{case % 'F9'}"
    assert "line 3: cases is given twice" in score(tmp_path / "a.yaml", content, 2).stderr


@pytest.mark.planted("version 2.10 is read as 2.1")
def test_a_version_keeps_its_last_zero(tmp_path):
    content = '{"question": "Which firmware?", "keywords": [2.10], "answer": "It needs 2.1."}'
    assert score(tmp_path / "a.jsonl", content).json["cases"][0]["keywords_pass"] is False
    assert read_cases(tmp_path / "a.jsonl")[0].keywords == (("2.10",),)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.yaml", "- question: Is valve #3 open?\n", "line 1: YAML reads the #"),
        ("a.yaml", "- question: Colour?\n  reference: #FF0000\n", "line 2: YAML reads the #"),
        ("a.yaml", "- question: Which?\n  keywords:\n  - pin # 4\n", "line 3: YAML reads the #"),
        ("a.yaml", "- question: Which?\n  keywords: !reset now\n", "line 2: YAML reads !reset as a tag"),
        ("a.yaml", "- {question: If hot, what then, keywords: stop}\n", "'what then' has no value"),
        ("a.yaml", "cases:\n- question: A\nrefusals:\n- question: B\n", "line 3: refusals holds cases too"),
        ("a.yaml", "system: Be brief.\ncases:\n- question: A\n", "line 1: system stands outside"),
        ("a.yaml", "- question: A\n---\n- question: B\n", "Take the `---` out"),
        (
            "a.json",
            '[{"question": "A", "sources": [{"source": "a", "source": "b"}]}]',
            "source is given twice",
        ),
        ("a.csv", 'question,points\nA,"[{""statement"":""a"",""statement"":""b""}]"', "line 2: statement is"),
        ("a.csv", "question,keywords\nA,a\nkeywords,question\nb,B\n", "line 3: a second header"),
        ("a.csv", "question,keywords\nA,['a' ... 'z']\n", "line 2: keywords begins like a list"),
        ("a.csv", "question,keywords\nA,[np.str_('a')]\n", "line 2: keywords begins like a list"),
        ("a.csv", ",question,keywords\nWhich?,70\n", "line 2: 'Which\\?' stands under no column"),
    ],
)
def test_what_would_be_lost_is_an_error(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


def test_comments_quoted_hashes_and_anchors_are_still_yaml(read):
    (case,) = read(
        "a.yaml",
        "title: Ours\nbase: &base {question: 'Valve #3?'}\ncases:\n- <<: *base\n"
        "  keywords:  # 2 of them\n  - C#  # the language\n  - 'pin #4' #checked\n  id: a # kept\n",
    )
    assert (case.id, case.question, case.keywords) == ("a", "Valve #3?", (("C#",), ("pin #4",)))


@pytest.mark.parametrize(
    ("cell", "keywords"),
    [
        ("['12', 'N m']", ["12", "N m"]),
        ("['12' 'N m'\n 'lid']", ["12", "N m", "lid"]),
        ("""['a; b', "it's", '70\\xa0°C']""", ["a; b", "it's", "70 °C"]),
        ("[['12', 'twelve'], 'Nm']", [["12", "twelve"], "Nm"]),
        ("('12', 'Nm')", ["12", "Nm"]),
        ("[1.10, 'beta']", ["1.10", "beta"]),
        ("[1.10, -20]", ["1.10", "-20"]),
        ("[12 24]", ["12", "24"]),
        ("[]", None),
        ("[OK]", ["[OK]"]),
    ],
)
def test_a_list_is_read_as_pandas_and_numpy_print_it(tmp_path, cell, keywords):
    with (path := tmp_path / "a.csv").open("w") as file:
        csv.writer(file).writerows([["question", "keywords"], ["Which?", cell]])
    assert read_cases(path)[0].fields().get("keywords") == keywords


def test_a_sheet_from_pandas_has_its_passages_and_no_case_for_its_index(read):
    passages = "\"['It takes 12 Nm.', {'text': 'Use a wrench.', 'page': 3}]\""
    (case,) = read("a.csv", f",user_input,passages,synthesizer_name\n0,Torque?,{passages},single\n1,,,\n")
    assert [(each.text, each.page) for each in case.passages] == [
        ("It takes 12 Nm.", None),
        ("Use a wrench.", 3),
    ]
    assert case.other == {"synthesizer_name": "single"}


def test_an_answer_passes_on_keywords_from_pandas(tmp_path):
    content = "question,keywords,answer\nTorque?,\"['12', 'Nm']\",It takes 12 Nm.\n"
    assert score(tmp_path / "a.csv", content).json["cases"][0]["keywords_pass"] is True


@pytest.mark.parametrize(
    ("name", "before", "added"),
    [
        ("a.csv", ",id,Query,source,page,tags\n0,a,One?,m.pdf,3,['x']\n", "1,b,Two?,,,\n"),
        (
            "a.jsonl",
            '{"ID":"a", "Query":"One?", "cost":1.50, "owner":null}\n',
            '{"id": "b", "question": "Two?"}\n',
        ),
    ],
)
def test_a_change_leaves_the_other_cases_as_they_were_typed(tmp_path, name, before, added):
    (path := tmp_path / name).write_text(before)
    add_case(path, {"id": "b", "question": "Two?"})
    assert path.read_text("utf-8-sig") == before + added
    edit_case(path, "b", None)
    assert path.read_text("utf-8-sig") == before


def test_cases_that_are_added_at_once_are_all_kept_and_so_is_the_mode(tmp_path):
    # Long enough that reading it takes the commands a while.
    (path := tmp_path / "a.yaml").write_text("".join(f"- question: Old {n}?\n" for n in range(1500)))
    path.chmod(0o600)
    for process in [start("cases", "add", path, f"New {n}?") for n in range(4)]:
        finish(process, 0)
    assert sorted(case.question for case in read_cases(path)[1500:]) == [f"New {n}?" for n in range(4)]
    assert path.stat().st_mode & 0o777 == 0o600


def test_an_automatic_id_is_the_one_that_stored_runs_have(read):
    assert read("a.yaml", f"- question: {TWINS[0]}")[0].id == "q-006b5d99"


def test_questions_with_the_same_short_hash_get_their_own_ids_in_any_order(read):
    def ids(questions):
        cases = read("a.jsonl", "\n".join(json.dumps({"question": each}) for each in questions))
        return {case.question: case.id for case in cases}

    found = ids([*TWINS, "Other?"])
    assert len(set(found.values())) == 3
    assert found == ids(reversed(TWINS)) | ids(["Other?"])


def test_adding_such_a_question_leaves_the_earlier_id_alone(tmp_path):
    (path := tmp_path / "a.yaml").write_text(f"- question: {TWINS[0]}\n")
    new = add_case(path, {"id": None, "question": TWINS[1]})
    assert [case.id for case in read_cases(path)] == ["q-006b5d99", new.id]
    for question in TWINS:
        with pytest.raises(InputError, match="already has a case"):
            add_case(path, {"question": question})
