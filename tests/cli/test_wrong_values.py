"""No command, given a wrong value for any of its parameters, prints a traceback."""

import json
import os
import socket
from pathlib import Path

import pytest

from edgectx.prompting import corpus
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
# Given to every command that takes them, where they are not the one that is wrong.
USUAL = {"board": NO_BOARD, "model": "tiny.gguf", "lengths": "512", "max_ttft": "none", "checks": "none"}
# Given where they are required.
REQUIRED = {"require": "512", "task": "vt", "suite": "suite.toml", "files": "vt.jsonl", "format": "ruler"}
REQUIRED |= dict.fromkeys(("run", "a", "b", "file"), "run.json")
LIKE_RUN = [("gate",), ("tune",), ("ask",), ("reference",)]
GRID, CURVE = {"checks": "needle_grid", "samples": "1"}, {"checks": "perplexity_curve"}
CASES = {"cases": "cases.jsonl", "docs": "docs"}
FOR_A_COMMAND = {
    "ask": {"text": "Why?", "docs": "docs"},
    "cases": {"file": "cases.jsonl", "docs": "docs"},
    "prompts": {"samples": "1"},
    "report": {"out": "out.html"},
}
# What a flag, or a group of flags, is refused without, before its own value is looked at.
FOR_A_FLAG = {
    "prompt": {"lengths": None},
    "question": {"prompt": "text.txt", "lengths": None},
    "traces": {"cases": "cases.jsonl", "docs": None},
    **dict.fromkeys(("Your own questions", "Retrieval", "budget"), CASES),
    **dict.fromkeys(("samples", "depths", "needle", "needles"), GRID),
    **dict.fromkeys(("curve_text", "passages"), CURVE),
    "image_limits": {"image": "64x64"},
    "squad": {"checks": "qa_1", "task": "qa_1"},
    "hotpotqa": {"checks": "qa_2", "task": "qa_2"},
}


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
    Path("text.txt").write_text("".join(f"This is sentence {number}. " for number in range(400)))
    Path("docs").mkdir()
    Path("docs/a.txt").write_text("It is so because of the rain.")
    Path("cases.jsonl").write_text(json.dumps({"id": "a", "question": "Why?", "keywords": ["rain"]}))
    Path("vt.jsonl").write_text(json.dumps({"pred": "a", "outputs": ["a"]}))
    Path("suite.toml").write_text(f'[boards.a]\nboard = "{NO_BOARD}"\n[models.m]\nmodel = "absent.gguf"')


def command_line(words, values):
    arguments, flags, values = [], [], USUAL | FOR_A_COMMAND.get(words[0], {}) | values
    for parameter in with_values(words):
        value = values.get(
            parameter.name, REQUIRED.get(parameter.name, "out") if parameter.required else None
        )
        if value is not None and parameter.param_type_name == "argument":
            arguments.append(value)
        elif value is not None:
            flags.append(f"{parameter.opts[0]}={value}")
    return [*words, *flags, "--", *arguments]


def with_values(words):
    return [parameter for parameter in commands()[words].params if not getattr(parameter, "is_flag", False)]


def fault_of(line, capsys):
    try:
        code, said = invoke(*line), capsys.readouterr().err
    except Exception as error:
        return repr(error)
    return said[-600:] or "no message" if "Traceback" in said or (code == 2 and not said) else None


def walk(words, parameters, capsys):
    if {"board", "yes"} <= {parameter.name for parameter in commands()[words].params}:
        # Else every value below would be refused for this same fault, and nothing be tried.
        # `reference` never goes to the board.
        assert invoke(*command_line(words, {})) == (0 if words == ("reference",) else 3), (
            capsys.readouterr().err
        )
    faults = []
    for parameter in parameters:
        beside = FOR_A_FLAG.get(parameter.name) or FOR_A_FLAG.get(parameter.rich_help_panel, {})
        for value in WRONG:
            Path("binary.json").write_bytes(bytes(range(256)))
            if fault := fault_of(command_line(words, beside | {parameter.name: value}), capsys):
                faults.append(f"{parameter.opts[0]} {value[:20]!a}: {fault!a}")
            # A value that was taken as a file to write must not be there for the next.
            if os.path.isfile(value):
                os.unlink(value)
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


def is_inherited(words, parameter):
    """Such a flag goes through the same code as that of `run`."""
    of_run = {(each.name, each.help) for each in with_values(("run",))}
    return words in LIKE_RUN and (parameter.name, parameter.help) in of_run


@pytest.mark.slow
@pytest.mark.parametrize("words", commands(), ids=" ".join)
def test_no_wrong_value_brings_a_traceback(words, capsys):
    walk(words, [each for each in with_values(words) if not is_inherited(words, each)], capsys)


@pytest.mark.exhaustive
@pytest.mark.parametrize("words", LIKE_RUN, ids=" ".join)
def test_nor_in_a_flag_that_is_inherited_from_run(words, capsys):
    walk(words, [each for each in with_values(words) if is_inherited(words, each)], capsys)
