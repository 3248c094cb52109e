"""Spaces, quotes and Chinese in every path, on the host and on the board."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.cli import edgectx, run
from tests.support.sshd import make_key

ODD = """实验 室's "a" $b `c` [d]*%s\\n"""


def odd_folder(parent):
    (folder := parent / ODD).mkdir()
    (folder / "python").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    (folder / "python").chmod(0o755)
    return folder


def write_profile(folder, **values):
    lines = (f"{key} = {json.dumps(str(value), ensure_ascii=False)}\n" for key, value in values.items())
    (profile := folder / f"{ODD}.toml").write_text("".join(lines))
    return profile


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGECTX_HOME", str((folder := odd_folder(tmp_path)) / "home"))
    return folder


@pytest.mark.slow
def test_a_gate_over_ssh_and_its_files(here, tiny, start_server):
    server = start_server()
    server.authorize(make_key(here / ODD))
    there, model = odd_folder(server.home), shutil.copy(tiny, here / f"{ODD}.gguf")
    (corpus := here / f"{ODD}.txt").write_text("".join(f"This is sentence {n}. " for n in range(400)))
    profile = write_profile(
        here,
        address=server.address,
        identity=ODD,
        host_key="accept-new",
        workdir=f"~/{ODD}",
        python=f"{ODD}/python",
    )
    flags = (
        "--board",
        profile,
        "--model",
        model,
        "--corpus",
        corpus,
        "--checks",
        "none",
        "--max-ttft",
        "none",
    )
    files = ("--junit", here / f"{ODD}.xml", "--export", here / f"{ODD}.json")
    gate = edgectx("gate", "--require", "256", *flags, *files, "--json").json
    assert Path(gate["board"]["model_path"]).parents[2] == there
    assert edgectx("show", here / f"{ODD}.json", "--json").json["model"]["name"] == f"{ODD}.gguf"
    assert edgectx("clean", "--board", profile, "--json").json["removed"]["models"] == 1
    assert (there / "python").exists()


@pytest.mark.slow
def test_a_model_is_found_by_busybox_over_a_console(here, tiny, start_console):
    tools = "cat chmod cut df grep ls base64 md5sum mkdir mv rm rmdir sed stty tail tr uname"
    console = start_console("minimal", tools=tools, busybox=True)
    there = odd_folder(console.home)
    shipped = shutil.copy(tiny, there / f"{ODD}.gguf")
    profile = write_profile(
        here, address=console.address, workdir=there, python=there / "python", model_path=ODD
    )
    assert run(tiny, "256", "--board", profile).json["board"]["model_path"] == str(shipped)
