import csv
from dataclasses import replace

from edgectx.report.comparison import compare, render_comparison
from edgectx.report.spreadsheet import render_csv
from tests.support.simulated import Simulated


def test_it_names_the_setting_the_lengths_and_the_questions_that_changed(smol):
    a = Simulated().measure(smol, lengths="2k,4k")
    b = Simulated(needle=4000).measure(smol, lengths="2k,4k", cache_type_k="q8_0", no_refine=True)
    b.lengths[0].answer = "another answer"
    found = compare(a, b)
    assert {change["name"] for change in found["changes"]} == {"runtime.cache_type_k", "refine"}
    assert [(row["a"]["status"], row["b"]["status"]) for row in found["lengths"]] == [
        ("pass", "pass"),
        ("pass", "fail"),
    ]
    assert [flip["context"] for flip in found["flipped"]] == [2048] + [4096] * 24
    text = render_comparison(found)
    assert "--cache-type-k: f16 -> q8_0" in text
    assert "B: another answer" in text
    assert "No question flipped" in render_comparison(compare(a, a))


def test_another_hook_projector_or_server_version_is_another_set_up(tiny):
    a = Simulated().measure(tiny, lengths="512", checks="none")
    b = replace(
        a,
        board=a.board | {"hooks_sha256": {"server": "1f"}},
        model=a.model | {"files": [*a.model["files"], {"sha256": "2e"}]},
        effective={"version": "b7000"},
    )
    assert {change["name"] for change in compare(a, b)["changes"]} == {
        "board.hooks_sha256.server",
        "model.other_files_sha256",
        "engine.server_version",
    }
    text = render_comparison(compare(a, b))
    assert "  the profile's hooks\n" in text
    assert "sha256" not in text


def test_memory_that_is_only_a_bound_is_marked(tiny):
    a, b = (
        Simulated().measure(tiny, "r", lengths="2k", no_refine=True, checks="none", max_memory=m)
        for m in ("1GiB", "590MiB")
    )
    text = render_comparison(compare(a, b))
    assert "--max-memory: 1024.0 MiB -> 590.0 MiB" in text
    assert "599.5 -> >592.0" in text


def test_decode_speed_and_a_disturbed_timing_are_in_the_comparison_and_the_csv(tiny):
    a, b = (Simulated().measure(tiny, "r", lengths="512", checks="none") for _ in "ab")
    b.lengths[0].decode_tps, b.lengths[0].conditions["disturbance"] = 1234.5, "ffmpeg took 60%"
    text = render_comparison(compare(a, b))
    assert "10.0 -> 1234.5" in text
    assert "Disturbed in B at 512: ffmpeg took 60%." in text
    (row,) = csv.DictReader(render_csv(b).decode("utf-8-sig").splitlines())
    assert (row["decode_tps"], row["disturbance"]) == ("1234.5", "ffmpeg took 60%")
