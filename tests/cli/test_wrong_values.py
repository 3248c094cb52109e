"""No command, given a wrong value for any of its parameters, prints a traceback."""

import json
import os
import socket
from pathlib import Path

import pytest

from edgectx.tasks import corpus
from tests.support.commands import commands, invoke

WRONG = [
    "",
    "-1",
    "nan",
    "9" * 400,
    "~no-such-user/x",
    "\udcff\x1b",
    "folder",
    "binary.json/x",
    "binary.json",
]
# A port that isn't there: a value that is taken, such as any text for a question, ends there at once.
NO_BOARD = "serial:///no/such/port"
# For the parameters that a command can't do without.
RIGHT = {"board": NO_BOARD, "require": "256", "max_ttft": "none", "lengths": "256", "checks": "none"}
RIGHT |= {"task": "vt", "samples": "1", "suite": "suite.toml", "files": "vt.jsonl", "format": "ruler"}
RIGHT |= dict.fromkeys(("run", "runs", "a", "b", "file"), "run.json") | {"model": "tiny.gguf"}
NEEDS = {"question": ("--prompt", "text.txt")}


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch, tiny):
    def unplugged(*_, **__):
        raise OSError("the tests have no network")

    # A wrong value may still be a host's name, or a model's on the hub.
    monkeypatch.setattr(socket, "getaddrinfo", unplugged)
    monkeypatch.setattr(socket.socket, "connect", unplugged)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr(corpus, "_default_files", lambda: [Path("text.txt")])
    (tmp_path / "desk/folder").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "desk")
    Path("tiny.gguf").symlink_to(tiny)
    Path("run.json").write_bytes((Path(__file__).parents[1] / "store/export-1.json").read_bytes())
    Path("text.txt").write_text("".join(f"This is sentence {number}. " for number in range(100)))
    Path("vt.jsonl").write_text(json.dumps({"pred": "a", "outputs": ["a"]}))
    Path("suite.toml").write_text(f'[boards.a]\nboard = "{NO_BOARD}"\n[models.m]\nmodel = "absent.gguf"')


def command_line(command, wrong, value):
    arguments, flags = [], list(NEEDS.get(wrong.name, ()))
    for parameter in command.params:
        is_argument = parameter.param_type_name == "argument"
        quick = parameter.name in ("board", "max_ttft", "lengths", "checks", "samples") and takes_a_value(
            parameter
        )
        if parameter is wrong:
            given = value
        elif parameter.required or (
            quick and not (parameter.name == "lengths" and wrong.name in ("prompt", "question"))
        ):
            given = RIGHT.get(parameter.name, "out.html" if "report" in command.name else "out.jsonl")
        else:
            continue
        arguments += [given] if is_argument else []
        flags += [] if is_argument else [f"{parameter.opts[0]}={given}"]
    return [*flags, "--", *arguments]


def takes_a_value(parameter):
    return not getattr(parameter, "is_flag", False)


def tracebacks(words, capsys):
    command, found = commands()[words], []
    for parameter in filter(takes_a_value, command.params):
        for value in WRONG:
            Path("binary.json").write_bytes(bytes(range(256)))
            line = [*words, *command_line(command, parameter, value)]
            try:
                code, said = invoke(*line), capsys.readouterr().err
            except Exception as error:
                code, said = None, repr(error)
            if code not in (0, 1, 2, 3) or "Traceback" in said or (code == 2 and not said):
                found.append(f"{' '.join(words)} {parameter.opts[0]} {value[:20]!a}: {said[-400:]!a}")
            # A value that was taken as a file to write must not be there for the next.
            if value not in ("folder", "") and os.path.isfile(value):
                os.unlink(value)
    return found


@pytest.mark.slow
@pytest.mark.parametrize("words", commands(), ids=" ".join)
def test_no_wrong_value_brings_a_traceback(words, capsys):
    if found := tracebacks(words, capsys):
        pytest.fail("\n".join(found), pytrace=False)
