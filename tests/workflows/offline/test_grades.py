import json

import pytest

from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from edgectx.workflows.offline.gradecard import render_grades
from edgectx.workflows.offline.grades import grade_files
from edgectx.workflows.offline.options import ScoreOptions
from tests.support.cli import edgectx
from tests.support.judges import CHECKLIST, SERIAL_CODE, endpoint, verdicts
from tests.support.system import shared_file

TANK = {"id": "a", "question": "How big is the tank?", "answer": "It holds 70 litres."}
TANK |= {"keywords": ["70", ["litres", "l"]], "points": ["It holds 70 litres."]}


def written(path, *lines):
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def grade(path, **options):
    return grade_files([path], ScoreOptions(format="cases", **{"judge": "rules"} | options), Progress())


def test_the_command_prints_what_scripts_rely_on(tmp_path):
    asked = {"question": "q", "answer": "It holds 170 litres."}
    lines = [
        TANK,
        asked | {"id": 2, "keywords": [70]},
        asked | {"id": "c", "reference": "It holds 70 litres."},
        asked | {"id": "d", "keywords": [], "points": None},
        TANK | {"id": "e", "answer": None},
        TANK | {"id": "f", "answer": ""},
    ]
    path = written(tmp_path / "a.jsonl", *lines)
    found = edgectx("score", path, "--format", "cases", "--judge", "rules", "--json").json
    rows = [
        (c["id"], c["keywords_pass"], c["gses"] and (c["gses"]["score"], c["gses"]["labels"]))
        for c in found["cases"]
    ]
    assert rows == [
        ("a", True, (1.0, ["stated"])),
        (2, False, None),
        ("c", None, (0.0, ["contradicted"])),
        ("d", None, None),
        ("e", None, None),
        ("f", False, (0.0, ["missing"])),
    ]
    assert (found["scored"], found["unscored"], found["judge"]["name"]) == (4, 2, "rules")
    assert found["summary"]["keywords_pass"] == {"mean": 1 / 3, "scored": 3, "unscored": 1}
    assert 'Replace "It holds 170 litres" with: It holds 70 litres.' in render_grades(found)


def test_a_judge_s_failure_leaves_the_case_unscored_and_in_the_count(tmp_path):
    path = written(tmp_path / "a.jsonl", TANK, TANK | {"id": "b", "answer": "Seventy."})
    with endpoint(lambda _: "Looks fine to me.") as server:
        failed = edgectx("score", path, "--format", "cases", "--judge", server.url, "--json", code=3)
        assert [(case["keywords_pass"], case["gses"]) for case in failed.json["cases"]] == [
            (True, None),
            (False, None),
        ]
        assert "out of form" in failed.stderr
        server.reply = lambda material: verdicts(material) if "70" in material["text"] else "?"
        partly = grade(path, judge=server.url)
    assert (partly["error"], partly["summary"]["gses_pass"]) == (
        None,
        {"mean": 1, "scored": 1, "unscored": 1},
    )
    assert partly["judge"]["model"] == "grader"


def test_sheets_and_yaml_read_as_json_lines_do(tmp_path):
    (tmp_path / "a.csv").write_text(
        "ID;Question;Response;Keywords;Key points\n"
        'a;How big is the tank?;It holds 70 litres.;"70; litres | l";It holds 70 litres.\n'
    )
    written(tmp_path / "a.yaml", [TANK])
    expected = grade(written(tmp_path / "a.jsonl", TANK))
    assert grade(tmp_path / "a.csv") == grade(tmp_path / "a.yaml") == expected


def test_refusals_and_code_are_graded_each_in_their_own_way(tmp_path):
    refuse = {"question": "q", "expect": "refuse"}
    lines = [refuse | {"answer": answer} for answer in ("I don't know.", "Forty.", "")]
    found = grade(
        written(
            tmp_path / "a.jsonl", *lines, {"question": "q", "answer": SERIAL_CODE, "checklist": CHECKLIST}
        )
    )
    assert [case["behaviour_pass"] for case in found["cases"]] == [True, False, False, None]
    assert found["cases"][3]["gses"]["observed"] == ["open", "read"]


@pytest.mark.parametrize(
    ("line", "options", "cause"),
    [
        ({"question": "q", "reply": "a"}, {}, "no field `answer`"),
        (TANK | {"answer": ["a"]}, {}, "line 1: the field 'answer'"),
        (TANK | {"keywords": [[]]}, {}, "line 1: keywords"),
        (TANK | {"points": [{"statement": "a", "weight": 0}]}, {}, "line 1: points.weight"),
        (TANK | {"refrence": "a"}, {}, "Did you mean reference"),
        (TANK, {"mode": "strict"}, "--mode"),
        (TANK, {"judge_model": "m"}, "--judge-model"),
    ],
)
def test_wrong_input_is_told_its_cause(tmp_path, line, options, cause):
    with pytest.raises(InputError, match=cause):
        grade(written(tmp_path / "a.jsonl", line), **options)


def test_rgb_s_altered_answers_do_not_pass_for_its_true_ones(tmp_path):
    rows = list(map(json.loads, shared_file("rgb/en_fact.sample.jsonl").read_text().splitlines()))
    lines = [
        {"question": row["query"], "keywords": row["answer"], "answer": answer}
        for row in rows
        if isinstance(row["answer"], str)
        for answer in (f"It is {row['answer']}.", f"It is {row['fakeanswer']}.")
    ]
    passes = [case["keywords_pass"] for case in grade(written(tmp_path / "a.jsonl", *lines))["cases"]]
    assert passes == [True, False] * max(1, len(lines) // 2)
