"""The product's own questions, from the command line to the reports."""

import json

import pytest
from junitparser import Failure, JUnitXml, Skipped

import edgectx
from edgectx.checks.rag.cases.files import Located
from edgectx.checks.rag.flags import RetrievalOptions
from edgectx.checks.rag.review import review_cases
from edgectx.report.text import render
from edgectx.store.records import find_record
from edgectx.workflows.offline.review import review_json, review_text
from edgectx.workflows.reports import render_result
from tests.checks.rag.retrieval.test_documents import Notes
from tests.support.cli import edgectx as command
from tests.support.cli import run
from tests.support.pdf import write_pdf
from tests.support.standin import StandIn
from tests.support.system import shared_file

HOSTILE = "<img src=x> | \x1b[31m"


@pytest.fixture
def docs(tmp_path):
    (folder := tmp_path / "docs").mkdir()
    write_pdf(folder / "pump.pdf", ["The pump is grey.", "The pump stops at 70 degrees."])
    (folder / "fan.md").write_text("The fan draws 170 watts.")
    return folder


@pytest.fixture
def cases(tmp_path):
    rows = [
        {"id": "pump", "question": "When does the pump stop?", "keywords": "70", "sources": "pump.pdf:2"},
        {
            "id": HOSTILE,
            "question": f"What does the fan draw? {HOSTILE}",
            "keywords": "170",
            "sources": "fan",
        },
        {"id": "price", "question": "What does it cost?", "ability": "refusal"},
    ]
    (path := tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.mark.slow
def test_cases_are_added_edited_checked_and_exported(tmp_path, docs):
    file, out = tmp_path / "ours.csv", tmp_path / "ragas.jsonl"
    labels = ["--keyword", "70|seventy", "--source", "pump.pdf:9", "--quote", "at 70 degrees"]
    name = command("cases", "add", file, "When does the pump stop?", *labels).stdout.strip()
    assert "no text on a page 9" in command("cases", "check", file, "--docs", docs, code=1).stdout
    command("cases", "edit", file, name, "--source", "pump.pdf:2", "--reference", "At 70 degrees.")
    assert command("cases", "list", file, "--json").json["cases"][0]["keywords"] == [["70", "seventy"]]
    checked = command("cases", "check", file, "--docs", docs, "--json").json
    assert checked["retrieval"]["candidates"]["page_hit"]["value"] == 1
    command("cases", "export", file, "--format", "ragas", "--docs", docs, "--out", out)
    row = json.loads(out.read_text())
    assert (row["user_input"], row["reference"]) == ("When does the pump stop?", "At 70 degrees.")
    assert row["reference_contexts"] == row["retrieved_contexts"][:1] == ["The pump stops at 70 degrees."]
    assert "--force" in command("cases", "export", file, "--out", out, code=2).stderr


def test_ask_without_a_model_shows_the_candidates(docs):
    shown = command("ask", "When does the pump stop?", "--docs", docs, "--source", "pump.pdf").stdout
    assert shown.splitlines()[4].split()[2:5] == ["pump.pdf#2", "2", "source"]


@pytest.mark.slow
def test_ask_follows_a_case_through_the_engine_and_its_run_exports(tiny, docs, cases, tmp_path):
    flags = ["--model", tiny, "--lengths", "512", "--docs", docs, "--case-answer-tokens", "16"]
    asked = command("ask", "--cases", cases, "--case", "pump", *flags, code=1)
    shown = asked.stdout
    assert asked.stderr.count("Indexing") == 1
    assert all(words in shown for words in ("At 512: FAIL", "2 packed", "missing: 70", "Support: "))
    export = ["cases", "export", cases, "--format", "ragas", "--run", "latest", "--docs", docs, "--force"]
    command(*export, "--out", out := tmp_path / "ragas.jsonl")
    row, stored = json.loads(out.read_text()), edgectx.load_result("latest").lengths[0].exams["cases"]
    assert (row["response"], len(row["retrieved_contexts"])) == (stored["each"][0]["answer"], 2)
    write_pdf(docs / "pump.pdf", ["The pump is grey.", "The pump stops at 75 degrees."])
    assert "has changed since the run" in command(*export, "--out", out, code=2).stderr
    assert command("ask", "Why?", *flags, "--json").json["lengths"][0]["case"]["answer"] is not None


@pytest.fixture
def measure(tiny, docs, cases, write_profile):
    """Through a server that answers 70 to the pump, refuses on cost, and says `fan` of the fan."""
    server = StandIn(tiny, window=10**6)
    usual = server.faults.answer

    def measure(fan, progress=None, **options):
        answers = {"pump stop?": "At 70 degrees [1].", "fan draw?": fan, "it cost?": "I do not know."}
        server.faults.answer = lambda text, cue: next(
            (a for q, a in answers.items() if q in text), usual(text, cue)
        )
        profile = write_profile(f'address = "{server.url}"\n[server]\nurl = "{server.url}"\n')
        flags = {"lengths": "512", "no_refine": True, "checks": "none", "cases": cases, "docs": docs}
        flags |= {"judge": "rules"}
        kind = edgectx.GateOptions if "require" in options else edgectx.Options
        return edgectx.measure(kind(model=tiny, board=profile, **flags | options), progress)

    yield measure
    server.close()


def test_every_report_has_the_four_layers_and_keeps_a_users_text_as_text(measure):
    result = measure(f"17 watts [1] [40] {HOSTILE}", without_documents=True)
    assert (result.lengths[0].failed, result.lengths[0].scores) == (["cases"], {"cases": 0.5, "refusal": 1})
    record = find_record(result.run_id)
    page, summary = (render_result(kind, result, record).decode() for kind in ("html", "markdown"))
    for text in (render(result, verbose=True), page, summary):
        assert all(
            layer in text for layer in ("Retrieval", "Orchestration", "Citation structure", "Support and")
        )
        assert all(
            seen in " ".join(text.split()) for seen in ("conclusion is wrong", "does not exist", "1/2")
        )
        assert all(seen in text for seen in ("SuperCLUE-RAG", "(partial)", "pass without documents"))
        assert "\x1b" not in text
    assert "<img" not in page
    assert r"\<img src=x\> \|" in summary


def junit_of(result):
    (suite,) = JUnitXml.fromstring(render_result("junit", result))
    return {case.name.removeprefix("512 case "): case for case in suite if " case " in case.name}


def test_a_failed_case_is_shown_with_its_answer_and_the_layers_wait_for_verbose(measure):
    result = measure("17 watts\nVerdict: fine")
    shown = render(result)
    assert "Question: What does the fan draw?" in shown
    assert "    Answer: 17 watts Verdict: fine\n    Why: keywords (missing: 170)" in shown
    assert "When does the pump stop?" not in shown
    assert ("Not computed" in shown, "Not computed" in render(result, verbose=True)) == (False, True)


def test_a_case_that_a_gate_never_asked_is_said_to_be_so_and_junit_has_every_case(measure):
    result = measure("17 watts", require="512", max_ttft="none")
    assert "Not asked at 512: 1 case to refuse (the length had already failed)." in render(result)
    assert "as its cases were not asked: refusal pass." in render(result, verbose=True)
    pump, fan, price = junit_of(result).values()
    assert (pump.name, pump.result) == ("512 case pump", [])
    assert [type(case.result[0]) for case in (fan, price)] == [Failure, Skipped]
    assert "Answer: 17 watts" in fan.system_out


def test_a_wrong_answer_under_a_pass_is_neither_green_nor_red_and_no_hash_names_it(measure, cases):
    rows = [{"question": "When does the pump stop?", "keywords": "70"}]
    cases.write_text("\n".join(map(json.dumps, [*rows, {"question": "The fan draw?", "keywords": "170"}])))
    result = measure("17 watts", min_case_pass=0.5)
    (skipped,) = junit_of(result)["The fan draw?"].result
    assert (result.exit_code, type(skipped)) == (0, Skipped)
    assert skipped.message == "wrong, but enough other cases pass: keywords (missing: 170)"
    assert 'At 512: "The fan draw?".' in " ".join(render(result).split())
    assert result.lengths[0].exams["cases"]["each"][1]["id"] not in render(result, verbose=True)


def test_cases_that_are_left_out_are_counted(measure):
    result = measure("170 watts", notes := Notes(), max_cases=1)
    assert "Asking 2 of 3 cases: --max-cases left out 1." in notes.said
    assert "1 case to answer and 1 to refuse, with 1 more left out;" in render(result)


def test_a_misnamed_source_is_said_to_be_so_and_its_keywords_are_not_scored(cases, docs):
    cases.write_text(
        json.dumps({"question": "When does the pump stop?", "keywords": "70", "source": "pomp.pdf"})
    )
    review = review_cases(Located(cases), RetrievalOptions(docs=docs), Notes())
    assert review_json(review)["retrieval"]["candidates"]["terms"]["value"] is None
    shown = review_text(review)
    assert "source is not found among the documents: keywords in evidence." in shown
    assert "pomp.pdf is not found among the documents (the nearest is pump.pdf)" in shown


def test_a_failed_call_stays_in_the_count_and_its_length_does_not_pass(measure, monkeypatch):
    assert measure("170 watts").exit_code == 0
    monkeypatch.setattr(
        "tests.support.standin._Handler._refusal",
        lambda _, __, request, ___: (
            (400, "the prompt exceeds the context") if "fan draw?" in str(request) else None
        ),
    )
    result = measure("170 watts")
    exam = result.lengths[0].exams["cases"]
    assert (exam["asked"], exam["unscored"], exam["score"], result.exit_code) == (2, 1, 0.5, 3)
    assert result.lengths[0].layers["support"]["answerable_pass"]["others"] == {"failed": 1}


@pytest.mark.exhaustive
def test_rgb_runs_on_the_real_model(smol, tmp_path):
    source, out = shared_file("rgb/en_fact.sample.jsonl"), tmp_path / "rgb.jsonl"
    command("cases", "import", source, "--format", "rgb", "--out", out)
    flags = ["--cases", out, "--max-cases", "6", "--min-case-pass", "0.1", "--case-answer-tokens", "64"]
    for row in run(smol, "1k,2k", "--no-refine", *flags).rows.values():
        assert (row["exams"]["cases"]["asked"], row["exams"]["cases"]["unscored"]) == (6, 0)
        assert row["layers"]["retrieval"]["context"]["source_hit"]["value"] == 1


@pytest.mark.planted("the only Chinese case is wrong, and hides in the mean")
def test_each_language_is_held_to_the_floor(measure, tmp_path):
    english = [
        {"id": f"e{n}", "question": f"{n}: when does the pump stop?", "keywords": "70"} for n in range(4)
    ]
    chinese = {"id": "z", "question": "风扇的功率是多少？fan draw?", "keywords": "170", "tags": ["power"]}
    (path := tmp_path / "mixed.jsonl").write_text("\n".join(map(json.dumps, [*english, chinese])))
    result = measure("功率是17瓦。", cases=path)
    (row,) = result.lengths
    assert (result.exit_code, row.scores["cases"]) == (1, 0.8)
    assert row.reasons["cases"] == "in Chinese, 0 of 1 pass, under the floor of 80.0%"
    assert row.exams["cases"]["groups"]["tags"]["power"]["score"] == 0
    assert "tag power" in render(result)
    assert measure("功率是170瓦。", cases=path).exit_code == 0
