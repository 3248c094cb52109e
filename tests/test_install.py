"""edgectx as a stranger gets it: by pip, into a new environment, away from the checkout."""

import importlib.metadata
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from tests.support.system import missing, program

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[1]
# From before the tests move HOME, which has pip's settings and its cache.
PIP_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def call(*command, env=PIP_ENVIRONMENT, **options):
    done = subprocess.run(command, env=env, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def engine_wheel():
    """The one that scripts/setup compiled."""
    origin = importlib.metadata.distribution("llama-cpp-python").read_text("direct_url.json")
    wheel = Path(url2pathname(urlsplit(json.loads(origin or '{"url": ""}')["url"]).path))
    return wheel if wheel.is_file() else missing("the engine's wheel", "scripts/setup dev")


@pytest.fixture
def clone(tmp_path):
    """What a commit of the working tree would hold."""
    git, clone = program("git", "git"), tmp_path / "clone"
    if not (CHECKOUT / ".git").exists():
        pytest.skip("this copy of edgectx is no git checkout")
    for name in call(git, "ls-files", "-coz", "--exclude-standard", cwd=CHECKOUT).split("\0"):
        if (CHECKOUT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, clone / name)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    for words in (["init"], ["add", "."], [*author, "commit", "--no-verify", "-m", "All"]):
        call(git, *words, cwd=clone)
    return clone


def files_under(folder, prefix=""):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {prefix + path.relative_to(folder).as_posix() for path in files}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_main_job_runs_as_installed(source, clone, engine_wheel, tiny, tmp_path):
    pip, requirement = (sys.executable, "-m", "pip"), f"git+{clone.as_uri()}"
    if source == "wheel":
        call(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, clone)
        (requirement,) = tmp_path.glob("edgectx-*.whl")
    call(sys.executable, "-m", "venv", "--without-pip", venv := tmp_path / "new env")
    (packages,) = venv.glob("lib/python*/site-packages")
    call(*pip, "--python", venv / "bin/python", "install", "--no-compile", engine_wheel, requirement)
    data = (files_under(clone / name, f"shipped/{name}/") for name in ("boards", "prompts"))
    assert files_under(packages / "edgectx") == files_under(clone / "edgectx").union(*data)
    shutil.rmtree(clone)

    def edgectx(*arguments):
        # With the test's own HOME and EDGECTX_HOME, and no way to the checkout.
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        return call(venv / "bin/edgectx", *arguments, env=env, cwd=tmp_path)

    # Random weights have no sense to keep, so the bars are lowered; each prompt is still made and scored.
    lenient = ("--max-control-perplexity", "1000", "--max-perplexity-ratio", "1000", "--checks", "perplexity")
    board = ("--board", "pi5", "--address", "local", "--threads", "1")
    result = json.loads(edgectx("run", *board, "--model", tiny, "--lengths", "2k", *lenient, "--json"))
    assert (result["verdict"]["max_context"], result["board"]["name"]) == (2048, "pi5")
    assert result["lengths"][0]["perplexity"] > 1
    assert result["prompts"]["corpus"] == "State of the Union addresses"
    edgectx("report", "latest", "--out", "report.html")
    assert "<svg" in (tmp_path / "report.html").read_text()
    shutil.rmtree(venv)
