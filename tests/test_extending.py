"""A new check or metric is one file and one registration, and then appears wherever the others do."""

import csv
import io
import shutil
from pathlib import Path

import pytest
from junitparser import Failure, JUnitXml

from tests.support.cli import edgectx
from tests.support.faults import faulty_python

CHECKOUT = Path(__file__).parents[1]
# The scored batch is the only one of eight tokens.
SLOW_AND_DRUNK = """
time.sleep(0.2 * (size == 1))
for row in range(8) if size == outputs == 8 else ():
    llama_cpp.llama_get_logits_ith(context, row)[0] = float("nan")
"""


def add(package, folder, toy, flags):
    shutil.copy(CHECKOUT / "tests/support/toys" / f"{toy}.py", package / folder)
    registry = package / folder / "registry.py"
    text = registry.read_text().replace(
        "\n\n\n@dataclass", f"\nfrom edgectx.{folder}.{toy} import {flags}\n@dataclass"
    )
    registry.write_text(text.replace(",\n):", f",\n    {flags},\n):"))


@pytest.fixture
def extended(tmp_path, monkeypatch):
    copy = tmp_path / "checkout"
    for name in ("edgectx", "boards", "prompts"):
        shutil.copytree(CHECKOUT / name, copy / name)
    add(copy / "edgectx", "checks", "sober", "SoberFlags")
    add(copy / "edgectx", "metrics", "stamina", "StaminaFlags")
    monkeypatch.chdir(copy)


@pytest.mark.slow
@pytest.mark.usefixtures("extended")
def test_a_toy_check_and_a_toy_metric_reach_the_flags_the_verdict_the_baseline_and_every_report(
    tiny, tmp_path
):
    flags = edgectx("gate", "--help").stdout
    assert all(flag in flags for flag in ("--max-stamina", "--stamina-tolerance", "--min-sober"))
    assert "--stamina-tolerance" not in edgectx("run", "--help").stdout
    assert "--max-stamina" in edgectx("rescore", "--help").stdout

    gate = ["gate", "--model", tiny, "--board", "local", "--require", "512", "--max-ttft", "none"]
    gate += ["--checks", "sober", "--decode-tolerance", "1", "--ttft-tolerance", "100"]
    good = edgectx(*gate, "--run-id", "good", "--export", tmp_path / "good.json", "--json")
    assert good.rows[512]["stamina_s"] > 0
    assert good.rows[512]["scores"] == {"sober": 1.0}
    shown = edgectx("show", "good").stdout
    assert all(words in shown for words in ("answer time", "sober", "or stamina", "last eight tokens"))
    strict = edgectx("rescore", "good", "--max-stamina", "1ms", "--json", code=1)
    assert strict.verdict["limited_by"] == ["stamina"]

    python = faulty_python(tmp_path, SLOW_AND_DRUNK)
    files = ["--junit", tmp_path / "bad.xml", "--baseline", tmp_path / "good.json", "--max-stamina", "1h"]
    bad = edgectx(*gate, "--python", python, "--run-id", "bad", *files, "--json", code=1)
    assert bad.verdict["limited_by"] == ["sober"]
    assert {"stamina", "sober"} <= {each["name"] for each in bad.verdict["regressions"]}

    cases = {case.name: case.result for suite in JUnitXml.fromfile(tmp_path / "bad.xml") for case in suite}
    assert "stamina at 512 went from" in cases["512 stamina"][0].message
    assert isinstance(cases["512 sober"][0], Failure)
    for ending in ("csv", "html"):
        edgectx("report", "bad", "--out", tmp_path / f"bad.{ending}")
    (row,) = csv.DictReader(io.StringIO((tmp_path / "bad.csv").read_text("utf-8-sig")))
    assert (float(row["stamina_s"]), float(row["sober"])) == (bad.rows[512]["stamina_s"], 0)
    page = (tmp_path / "bad.html").read_text()
    assert all(words in page for words in ("<strong>stamina</strong>", "<h2>Sobriety", ">answer time<"))
    # A gate of one length shows headroom, and only a run of several has charts.
    run = ["run", "--model", tiny, "--lengths", "512,1k", "--checks", "none"]
    edgectx(*run, "--html", tmp_path / "run.html")
    assert "<figcaption>Stamina, s" in (tmp_path / "run.html").read_text()
    for text in (edgectx("history").stdout, edgectx("compare", "good", "bad").stdout):
        assert all(
            words in text for words in ("answer time", "stamina at 512 went from", "sober at 512 went")
        )
