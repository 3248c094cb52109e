"""The pages in a real browser, and a hostile answer in every format."""

import csv
import io
from dataclasses import replace

import pytest
from junitparser import JUnitXml
from playwright.sync_api import sync_playwright

import edgectx
from edgectx.core.kinds import ANSWER
from edgectx.store.records import find_record, result_of
from edgectx.workflows.reports import render_result
from tests.support.cli import edgectx as command
from tests.support.cli import run
from tests.support.simulated import Simulated, gate, seconds
from tests.support.system import program

HOSTILE = "=1+1 </pre><script>document.title='x'</script><img src=x> ]]> \x1b[31m\x00\ufffe 板"
TABLES_THAT_SCROLL = """[...document.querySelectorAll('.scroll')]
    .filter(each => each.scrollWidth > each.clientWidth).map(each => each.innerText)"""


@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Fails on any request but the page's own, any console message, and any page or table too wide."""
    page, seen = browser.new_page(), []
    page.on("request", lambda request: seen.append(request.url))
    page.on("console", lambda message: seen.append(message.text))
    page.on("pageerror", lambda error: seen.append(error))

    def open_file(path):
        seen.clear()
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        for width in (360, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") == width
            assert page.evaluate(TABLES_THAT_SCROLL) == []
        assert seen == [path.as_uri()]
        return page

    yield open_file
    page.close()


@pytest.fixture
def hostile(tiny, tmp_path):
    Simulated(needle=8192).measure(tiny, export=tmp_path / "run.json", max_ttft=seconds(9000), no_refine=True)
    record = find_record(str(tmp_path / "run.json"))
    for sample in record.samples:
        sample.data.update({"text": HOSTILE} if sample.kind is ANSWER else {})
    record.run.board["firmware"] = record.run.model["name"] = HOSTILE
    record = replace(record, texts={sample.data.get("prompt_sha256"): HOSTILE for sample in record.samples})
    return lambda kind: render_result(kind, result_of(record), record)


@pytest.mark.slow
def test_the_page_puts_the_verdict_first_and_keeps_an_answer_as_text(hostile, visit, tmp_path):
    (tmp_path / "report.html").write_bytes(hostile("html"))
    page = visit(tmp_path / "report.html")
    assert page.locator("main > :first-child h1").inner_text() == "4096 tokens, limited by needle"
    assert page.locator("script, img").count() == 0
    assert page.locator("pre.answer").first.inner_text() == HOSTILE.replace("\x1b", r"\x1b").replace(
        "\0", r"\x00"
    )
    charts = {
        each.locator("figcaption").inner_text(): each.inner_text() for each in page.locator("figure").all()
    }
    assert "limit" in charts["Time to first token, s"]
    assert "fails" in charts["Needles, as a ratio to their control"]
    assert "limit" not in charts["Memory, MiB"]
    deepest = page.locator(".heat tbody tr").nth(5).locator("td").all_inner_texts()
    assert deepest == ["1.00", "1.00", "0.00"]
    assert "read off a shared pass" in page.inner_text("main")


def test_an_answer_stays_text_in_junit_and_csv(hostile):
    (suite,) = JUnitXml.fromstring(hostile("junit"))
    assert "Answer at 4096: =1+1 </pre><script>" in next(iter(suite)).system_out
    assert "]]> \\x1b[31m\\x00" in next(iter(suite)).system_out
    rows = list(csv.DictReader(io.StringIO(hostile("csv").decode("utf-8-sig"))))
    assert all(rows[0][name].startswith("'=1+1 </pre>") for name in ("answer", "firmware", "model"))
    assert not any(character in rows[0]["answer"] for character in "\x1b\0")
    assert (rows[0]["peak_memory_bytes"], rows[1]["context"], rows[1]["needle"]) == ("", "4096", "1.0")


@pytest.mark.slow
def test_a_real_run_s_page_has_its_prompt_and_its_readings_after_an_export(
    tiny, visit, tmp_path, monkeypatch
):
    (zone := tmp_path / "sys/class/thermal/thermal_zone0").mkdir(parents=True)
    (zone / "temp").write_text("61000")
    monkeypatch.setenv("EDGECTX_SYSTEM_ROOT", str(tmp_path))
    measured = run(tiny, "512").json
    command("export", "latest", "--out", tmp_path / "run.json")
    monkeypatch.setenv("EDGECTX_HOME", str(tmp_path / "another host"))
    command("report", tmp_path / "run.json", "--out", tmp_path / "report.html")
    page = visit(tmp_path / "report.html")
    assert "Read the following text carefully" in page.locator("details pre").text_content()
    assert {"The engine's peak memory, MiB", "Temperature, °C"} < set(
        page.locator("figcaption").all_inner_texts()
    )
    assert measured["model"]["files"][0]["sha256"] in page.inner_text("main")
    assert page.pdf().startswith(b"%PDF")


@pytest.mark.slow
def test_a_gate_of_one_length_shows_headroom_and_no_chart_of_one_point(tiny, visit, tmp_path):
    gate(Simulated(), tiny, require="2k", max_ttft="30s", max_memory="1GiB", export=tmp_path / "run.json")
    record = find_record(str(tmp_path / "run.json"))
    result = result_of(record)
    advice = [{"text": HOSTILE, "command": "edgectx tune <b>"}]
    verdict = replace(result.verdict, advice=advice, baseline="old", baseline_changes=[HOSTILE])
    (tmp_path / "report.html").write_bytes(render_result("html", replace(result, verdict=verdict), record))
    page = visit(tmp_path / "report.html")
    assert page.locator("figure, script, img, b").count() == 0
    shown = [" ".join(text.split()) for text in page.locator(".headroom > div").all_inner_texts()]
    assert shown[1] == "peak memory 599.5 MiB at most 1024.0 MiB 424.5 MiB spare (41%)"
    assert page.locator("h2").all_inner_texts()[:3] == [
        "What to do next",
        "Headroom at 2048 tokens",
        "Changed since the baseline old",
    ]
    assert page.inner_text("pre.command") == "edgectx tune <b>"
    assert page.inner_text("main").count("=1+1 </pre>") == 2


@pytest.mark.slow
def test_on_a_phone_the_figure_that_decides_is_on_the_screen(tiny, visit, tmp_path):
    Simulated(task=3000).measure(
        tiny, checks="needle,ruler", samples=1, lengths="2k,4k", export=tmp_path / "run.json"
    )
    edgectx.write_report(str(tmp_path / "run.json"), tmp_path / "report.html")
    page = visit(tmp_path / "report.html")
    page.set_viewport_size({"width": 360, "height": 800})
    cell = page.locator('tr.bad td[data-label="ruler"]').first
    box = cell.bounding_box()
    assert (cell.inner_text(), box["x"] + box["width"] <= 360) == ("0.00 (0.00x)", True)


@pytest.mark.slow
def test_a_bench_s_overview_shows_the_worst_board_and_the_trend(tiny, visit, write_profile, tmp_path):
    suite = write_profile(
        f'[defaults]\nchecks = "none"\nlengths = "512"\n[models.m]\nmodel = "{tiny}"\n'
        f'[boards.good]\nboard = "local"\n[boards.off]\nboard = "serial://{tmp_path}/<b>"'
    )
    benches = [edgectx.run_bench(suite) for _ in range(2)]
    edgectx.write_report(benches[-1].bench_id, tmp_path / "bench.html")
    page = visit(tmp_path / "bench.html")
    assert "the worst board is off" in page.inner_text("header")
    assert "<b>" in page.inner_text("main")
    assert page.locator(".trends figcaption").all_inner_texts() == [
        "context",
        "TTFT at 512",
        "decode at 512",
        "KV at 512",
        "free memory at 512",
        "memory at 512",
    ]


def test_a_file_that_names_no_format_is_refused():
    assert ".html, .csv" in command("report", "latest", "--out", "report.pdf", code=2).stderr


@pytest.mark.parametrize("replayed", [False, True])
def test_a_run_that_was_not_measured_again_says_so_in_junit_and_markdown(tiny, replayed):
    measured = Simulated().measure(tiny, lengths="512", checks="none")
    result = replace(measured, replayed=replayed)
    (suite,) = JUnitXml.fromstring(render_result("junit", result))
    assert {each.name: each.value for each in suite.properties()}["replayed"] == str(replayed).lower()
    for text in (next(iter(suite)).system_out, render_result("markdown", result).decode()):
        assert ("Not measured again" in text) == replayed
    assert result.to_json() == measured.to_json()
