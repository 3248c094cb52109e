"""Tasks that read the user's files: SQuAD, HotpotQA, LongBench and L-Eval."""

import json
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from edgectx.checks.benchmarks.scoring.scorers import SCORERS, Mode, score_answer
from edgectx.checks.benchmarks.tasks import longbench
from edgectx.checks.benchmarks.tasks.catalog import DATA_SET_TASKS, task_names
from edgectx.checks.benchmarks.tasks.sources import locate_data
from edgectx.util import records
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from edgectx.util.records import read_records
from tests.support.system import shared_file

TOWNS = {f"Town{number}": f"Town{number} lies {number + 700} miles inland." for number in range(30)}
COUNTING = " ".join(f"第{number}句。" for number in range(2000))


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def squad_as_published():
    def paragraph(number, text):
        answerable = {
            "question": f"Where is Town{number}?",
            "answers": [{"text": f"{number + 700} miles"}] * 2,
        }
        return {
            "context": text,
            "qas": [{"question": "Why?", "answers": [], "is_impossible": True}, answerable],
        }

    return [
        {
            "version": "v2.0",
            "data": [{"paragraphs": [paragraph(*pair) for pair in enumerate(TOWNS.values())]}],
        }
    ]


def squad_from_the_hub():
    return [
        {
            "title": "T",
            "context": text,
            "question": f"Where is Town{n}?",
            "answers": {"text": [f"{n + 700} miles"]},
        }
        for n, text in enumerate(TOWNS.values())
    ]


@pytest.mark.parametrize("rows", [squad_as_published, squad_from_the_hub])
def test_squad_s_paragraph_is_hidden_once_among_the_others(bench, tmp_path, rows):
    task = bench.task("qa_1", squad=write(tmp_path / "dev.json", rows()), depths=(50,))
    first, second = task.questions(2048, 2)
    assert (task.name, second.metric, second.expected) == ("qa_1", "match_part", {"answers": ["701 miles"]})
    assert first.message.count(TOWNS["Town0"]) == 1
    assert bench.depth(first, TOWNS["Town0"]) == pytest.approx(50, abs=5)
    assert first.prompt_tokens + first.answer_tokens >= 0.98 * 2048
    numbers = list(map(int, re.findall(r"Document (\d+):", first.message)))
    assert numbers == list(range(1, len(numbers) + 1))
    assert len(task.questions(512, 99)) == 30


@pytest.mark.parametrize("from_the_hub", [False, True])
def test_hotpotqa_keeps_both_supporting_paragraphs_at_a_short_length(bench, tmp_path, from_the_hub):
    context, facts = [[title, [text]] for title, text in TOWNS.items()], [["Town3", 0], ["Town9", 0]]
    if from_the_hub:
        context = {"sentences": [[text] for text in TOWNS.values()], "title": list(TOWNS)}
        facts = {"title": ["Town3", "Town9"], "sent_id": [0, 0]}
    row = {
        "question": "Is Town3 nearer than Town9?",
        "answer": "yes",
        "context": context,
        "supporting_facts": facts,
    }
    (question,) = bench.task("qa_2", hotpotqa=write(tmp_path / "dev.json", [[row]])).questions(512, 1)
    assert [question.message.count(TOWNS[town]) for town in ("Town3", "Town9")] == [1, 1]


def test_without_their_files_the_stand_ins_go_by_their_own_names(bench):
    assert [bench.task(name).name for name in ("qa_1", "qa_2")] == ["qa_1_generated", "qa_2_generated"]


def test_the_other_data_set_s_file_is_refused(bench, tmp_path):
    with pytest.raises(InputError, match="line 1: the field 'question' is missing"):
        bench.task("qa_2", hotpotqa=write(tmp_path / "dev.json", squad_as_published()))
    with pytest.raises(InputError, match="other paragraphs"):
        bench.task("qa_1", squad=write(tmp_path / "dev.json", squad_from_the_hub()[:1]))


def longbench_row(**fields):
    return {"input": "哪一句{最}长？", "context": COUNTING, "answers": ["七"], "length": 5000, **fields}


def test_a_long_document_loses_its_middle_and_a_short_one_stays_whole(bench, tmp_path):
    path = write(tmp_path / "rows.jsonl", [longbench_row(), longbench_row(context="很短。", length=3)])
    task = bench.task("longbench/multifieldqa_zh", data=str(path))
    long, short = task.questions(2048, 5)
    start, end = long.message.split("\n…\n")
    assert "第0句" in start
    assert "第1999句" in end
    assert end.endswith("哪一句{最}长？")
    assert 0.98 * 2048 <= len(bench.tokens(long)) + long.answer_tokens <= 2048
    assert (long.group, long.remark) == ("4-8k", "the middle of the document is cut out")
    assert (short.group, short.remark, task.fills_length) == ("0-4k", None, False)
    assert "很短。" in short.message


def test_a_document_that_just_fits_is_not_cut(bench, tmp_path):
    task = bench.task(
        "longbench/qasper", data=str(write(tmp_path / "a.jsonl", [longbench_row(context="ab " * 400)]))
    )
    (whole,) = task.questions(8192, 1)
    needed = whole.prompt_tokens + whole.answer_tokens
    assert task.questions(needed, 1) == [whole]
    assert task.questions(needed - 1, 1)[0].remark


def test_every_data_set_makes_a_question_with_a_known_metric(bench, tmp_path):
    for name in DATA_SET_TASKS:
        options = {f"choice_{letter}": f"option {letter}" for letter in "ABCD"}
        row = {
            "input": "Which?",
            "context": "Some text.",
            "answers": ["B"],
            "all_classes": ["B"],
            "length": 2,
        }
        if name == "longbench_v2":
            row = {"question": "Which?", "context": "Some text.", "answer": "B", "length": "short", **options}
        elif name.startswith("leval"):
            row = {"input": "Some text.", "instructions": ["Which?"], "outputs": ["B"], "evaluation": "exam"}
        (question,) = bench.task(name, data=str(write(tmp_path / "rows.jsonl", [row]))).questions(1024, 1)
        assert "Some text." in question.message
        assert question.metric in SCORERS
        without_a_question = ("gov_report", "multi_news", "vcsum", "passage_count")
        asks = name.startswith("leval") or not any(part in name for part in without_a_question)
        assert ("Which?" in question.message) == asks, name


def test_a_data_set_is_found_in_a_folder_and_in_a_zip(bench, tmp_path):
    (tmp_path / "data").mkdir()
    path = write(tmp_path / "data" / "hotpotqa_e.jsonl", [longbench_row()])
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.write(path, "data/hotpotqa_e.jsonl")
    places = (path, tmp_path, tmp_path / "data.zip")
    first, *others = (
        bench.task("longbench/hotpotqa_e", data=str(place)).questions(512, 1) for place in places
    )
    assert others == [first, first]
    with pytest.raises(InputError, match=r"does not hold trec\.jsonl"):
        bench.task("longbench/trec", data=str(tmp_path / "data.zip"))


def test_jobs_that_unpack_a_data_set_at_the_same_moment_all_get_it_whole(tmp_path):
    content = str(tmp_path).encode() * 50_000
    with zipfile.ZipFile(tmp_path / "data.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("data/trec.jsonl", content)

    def unpacked(_):
        return locate_data(longbench.source("trec"), str(tmp_path / "data.zip"), Progress()).read_bytes()

    with ThreadPoolExecutor(4) as pool:
        assert all(found == content for found in pool.map(unpacked, range(4)))


def test_a_row_with_a_blank_answer_is_not_asked(bench, tmp_path):
    path = write(tmp_path / "rows.jsonl", [longbench_row(answers=[" "]), longbench_row()])
    (question,) = bench.task("longbench/lcc", data=str(path)).questions(1024, 2)
    assert question.expected["answers"] == ["七"]


def test_rows_of_another_data_set_are_refused(bench, tmp_path):
    path = write(tmp_path / "rows.jsonl", [longbench_row(dataset="qasper")])
    with pytest.raises(InputError, match="is from qasper, not lcc"):
        bench.task("longbench/lcc", data=str(path)).questions(1024, 1)


@pytest.mark.parametrize(
    ("name", "file", "count"),
    [
        ("longbench/multi_news", "longbench/inputs/multi_news.jsonl", 20),
        ("longbench/passage_retrieval_zh", "longbench/inputs/passage_retrieval_zh.jsonl", 20),
        ("leval/tpo", "leval/tpo.jsonl", 20),
        ("leval/financial_qa", "leval/financial_qa.jsonl", 20),
    ],
)
def test_real_files_give_questions_that_their_own_answers_pass(bench, name, file, count):
    questions = bench.task(name, data=str(shared_file(file))).questions(2048, count)
    assert len(questions) == count
    for question in questions:
        assert len(bench.tokens(question)) + question.answer_tokens <= 2048
    answer = question.expected["answers"][0]
    assert score_answer(question.metric, question.expected, answer, Mode.STRICT) == pytest.approx(1)


def test_longbench_has_21_data_sets_and_13_e_versions():
    assert sorted(name.endswith("_e") for name in longbench.DATA_SETS) == [False] * 21 + [True] * 13


@pytest.mark.parametrize(("name", "remedy"), [("tpo", "leval/tpo"), ("niah_singel_1", "niah_single_1")])
def test_an_unknown_task_is_told_the_nearest(name, remedy):
    with pytest.raises(InputError, match=remedy):
        task_names(name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ['{"a": "河"}\r\n\r\n{"a": 2}', '[\n {"a":\n"河"},\n {"a": 2}\n]\n'])
def test_records_are_read_from_lines_or_from_a_list(tmp_path, text, encoding):
    (tmp_path / "rows").write_bytes(text.encode(encoding))
    assert [record.fields["a"] for record in read_records(tmp_path / "rows")] == ["河", 2]


def test_a_file_too_large_to_read_at_once_is_streamed(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "MAX_TEXT_BYTES", 10)
    monkeypatch.setattr(records, "_CHUNK_CHARACTERS", 7)
    rows = [{"text": "x" * number} for number in range(20)]
    found = list(read_records(write(tmp_path / "rows", rows)))
    assert [record.fields for record in found] == rows
    assert found[-1].place.endswith("line 20")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no records"),
        ('{"a": 1}\n{"a": "cut sh', "line 2: not valid JSON"),
        ('{"a": 1}\n{"a": 1\n{"a": 1}\n', "line 2: not valid JSON"),
        ('{"a": 1}\n\n17\n', "line 3: not a JSON object"),
        ('{"a":' * 100_000, "not valid JSON"),
    ],
    ids=range(5),
)
def test_a_damaged_file_is_refused_with_its_line(tmp_path, text, cause):
    (tmp_path / "rows").write_text(text)
    with pytest.raises(InputError, match=cause):
        list(read_records(tmp_path / "rows"))
