"""The pipelines in docs/examples, as far as they can be checked without their servers."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.cli import edgectx
from tests.support.system import conda_program

EXAMPLES = Path(__file__).parents[1] / "docs/examples"


def test_the_github_workflow_passes_actionlint():
    done = subprocess.run([conda_program("actionlint"), EXAMPLES / "github-actions.yml"], capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")


def gate_command(name):
    text = (EXAMPLES / name).read_text()
    if name == "gitlab-ci.yml":
        return yaml.safe_load(text)["context-gate"]["script"][0]
    if name == "github-actions.yml":
        return yaml.safe_load(text)["jobs"]["gate"]["steps"][1]["run"]
    return re.search(r"'''(.*)'''", text, re.DOTALL)[1].replace("\\\n", "")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gitlab-ci.yml", "github-actions.yml", "Jenkinsfile"])
def test_a_pipeline_s_command_passes_a_good_board_and_writes_its_files(name, tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lab").mkdir()
    Path("lab/pi5.toml").write_text('address = "local"\nfirmware_command = "echo release-7"')
    _, *words = shlex.split(
        re.sub(r"\$(CI_COMMIT_TAG|GITHUB_REF_NAME|TAG_NAME)", "release-7", gate_command(name))
    )
    here = ("--model", tiny, "--checks", "none", "--require", "512", "--ttft-tolerance", "1000")
    edgectx("gate", "--board", "local", "--max-ttft", "none", *here, "--export", "lab/baseline.json")
    assert "no regression" in edgectx(*words, *here).stdout
    assert {"baseline.json", "gate.xml", "gate.html"} <= set(os.listdir("out"))
    assert "PASS: the gate at 512 tokens" in Path("out/gate.html").read_text()


@pytest.mark.slow
def test_the_pytest_example_passes_the_real_model(smol, tmp_path):
    shutil.copy(EXAMPLES / "test_context.py", tmp_path)
    environment = os.environ | {"BOARD": "local", "MODEL": str(smol), "CONTEXT": "512"}
    done = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=tmp_path, env=environment, capture_output=True
    )
    assert b"2 passed" in done.stdout
    assert (tmp_path / "gate.html").exists()
