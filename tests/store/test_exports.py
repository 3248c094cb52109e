"""An export is a baseline: it must not be lost to a failure, nor be used once it was edited."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from edgectx import InputError, load_result
from edgectx.search.verdict import derive
from edgectx.store import records
from edgectx.store.records import export_run
from tests.support.cli import edgectx

HERE = Path(__file__).parent


@pytest.fixture
def gate(tiny):
    flags = ("--model", tiny, "--require", "256", "--board", "local", "--max-ttft", "none", "--threads", "1")
    return lambda *more, code: edgectx("gate", *flags, "--checks", "none", *more, code=code)


@pytest.mark.slow
@pytest.mark.planted("a failing gate exports over the passing baseline")
def test_a_gate_that_fails_keeps_a_passing_export_and_says_where_its_own_run_is(gate, tmp_path):
    gate("--run-id", "good", "--export", file := tmp_path / "good.json", code=0)
    before = file.read_bytes()
    said = gate("--run-id", "bad", "--baseline", "good", "--max-kv", "1KiB", "--export", file, code=1).stderr
    assert file.read_bytes() == before
    assert "it holds run good, which passed" in " ".join(said.split())
    assert "edgectx export bad --out" in " ".join(said.split())
    assert "is kept as it was" in edgectx("export", "bad", "--out", file, code=2).stderr
    assert file.read_bytes() == before

    for earlier in (None, "not an export", '{"format": "edgectx run", "result": 7}'):
        other = tmp_path / "other.json"
        other.write_text(earlier) if earlier else None
        export_run("bad", other)
        export_run("bad", other)
        assert load_result(str(other)).exit_code == 1
    export_run("good", other)
    export_run(str(HERE / "export-1.json"), other)
    assert load_result(str(other)) == load_result(str(HERE / "export-1.json"))


def of_kind(document, kind):
    return [sample["data"] for sample in document["samples"] if sample["kind"] == kind]


def slower(document):
    of_kind(document, "prefill")[-1]["ttft_s"] *= 10


def slower_decoding(document):
    of_kind(document, "answer")[-1]["decode_tps"] /= 10


def memory_times(factor):
    def edit(document):
        for data in (sample["data"] for sample in document["samples"] if sample["data"].get("memory")):
            data["memory"]["peak_bytes"] = int(data["memory"]["peak_bytes"] * factor)

    return edit


def other_perplexity(document):
    of_kind(document, "perplexity")[-1]["logprobs"][0] -= 1


def other_firmware(document):
    document["run"]["board"]["firmware"] = "release-9"


def failure_made_a_pass(document):
    # What is left when a failing sample is mended or taken out, and every figure is the same.
    document["result"]["verdict"]["regressions"] = [{"name": "ttft"}]


def edited(source, edit, tmp_path):
    edit(document := json.loads(source.read_text()))
    (tmp_path / "edited.json").write_text(json.dumps(document))
    return str(tmp_path / "edited.json")


@pytest.mark.planted("a baseline's samples are edited, so that a slow board passes")
def test_a_gate_refuses_a_baseline_whose_samples_were_edited(gate, tmp_path):
    gate("--export", file := tmp_path / "good.json", code=0)
    said = gate("--baseline", edited(file, slower, tmp_path), code=2).stderr
    assert "was changed after it was exported: at 256, ttft_s is " in said


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (slower, "ttft_s is"),
        (slower_decoding, "decode_tps is"),
        (memory_times(3), "peak_memory_bytes is"),
        (memory_times(0.5), "peak_memory_bytes is"),
        (other_perplexity, "perplexity is"),
        (other_firmware, "board.firmware is"),
        (failure_made_a_pass, "its samples pass, and its result does not"),
        (lambda document: document["result"]["lengths"].clear(), "its result lacks the length"),
        (lambda document: document["result"].clear(), "damaged in its result"),
        (lambda document: document.pop("result"), "damaged at result"),
    ],
)
def test_an_edit_is_found_with_the_digest_stripped_too(edit, reason, version, tmp_path):
    def edit_and_strip(document):
        edit(document)
        del document["sha256"]
        document["version"] = version

    with pytest.raises(InputError, match=reason):
        load_result(edited(HERE / "export-2.json", edit_and_strip, tmp_path))


def test_a_question_s_grade_can_t_be_edited(tmp_path):
    def regrade(document):
        of_kind(document, "question")[0]["score"] = 0.123

    with pytest.raises(InputError, match=r"score.* in its result, and 0\.\d+ by its samples"):
        load_result(edited(HERE / "export-1-questions.json", regrade, tmp_path))


def test_the_digest_finds_an_edit_that_was_made_on_both_sides(tmp_path):
    def both(document):
        document["run"]["board"]["firmware"] = document["result"]["board"]["firmware"] = "release-9"

    with pytest.raises(InputError, match="does not match its own SHA-256"):
        load_result(edited(HERE / "export-2.json", both, tmp_path))


def test_an_export_may_be_formatted_anew_and_have_its_prompts_taken_out(tmp_path):
    def as_jq_does(number):
        return int(value) if (value := float(number)).is_integer() else value

    document = json.loads((HERE / "export-2.json").read_text(), parse_float=as_jq_does) | {"texts": {}}
    (file := tmp_path / "run.json").write_text(json.dumps(document, sort_keys=True, indent=4), "utf-8-sig")
    assert load_result(str(file)) == load_result(str(HERE / "export-2.json"))


def test_an_older_export_opens_under_rules_that_fail_it_and_count_more_memory(monkeypatch):
    def stricter(run, samples):
        result = derive(run, samples)
        rows = [
            replace(row, status="fail", failed=["memory"], peak_memory_bytes=2**40) for row in result.lengths
        ]
        return replace(result, lengths=rows, verdict=replace(result.verdict, max_context=None))

    monkeypatch.setattr(records, "derive", stricter)
    assert load_result(str(HERE / "export-1.json")).exit_code == 1
