"""Input that would have something else tested in its place is exit 2, before a board is touched."""

import csv
import json
import resource
import subprocess
import sys

import pytest
import yaml
from typer.testing import CliRunner

from edgectx.checks.rag.cases.files import read_cases
from edgectx.cli import make_app
from edgectx.options import Options
from edgectx.prompting.files import read_prompt
from edgectx.run.request import make_request
from edgectx.util.errors import InputError

MESSAGES = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "When does it stop?"}]
GATE = "gate --board local --max-ttft none --require 512 --checks none --threads 1"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0\x90wS\xde"


@pytest.fixture
def refusal(tiny, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("sys.txt", "persona"):
        (tmp_path / name).write_text("You are the pump's assistant.")

    def refusal(command):
        words = command.split() + ([] if command.startswith("cases") else ["--model", str(tiny)])
        outcome = CliRunner().invoke(make_app(words[:1]), words)
        assert outcome.exit_code == 2, outcome.output
        assert not (home / "edgectx" / "board").exists()
        return " ".join(outcome.stderr.split())

    return refusal


@pytest.mark.planted("a file's name is sent as the system message")
def test_a_gate_does_not_take_a_files_name_for_the_system_message(refusal):
    message = refusal(f"{GATE} --system sys.txt")
    assert "--system takes the text itself, and 'sys.txt' is the name of a file" in message
    assert '"$(cat sys.txt)"' in message


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        ("run --system persona", "--system"),
        ("run --system @persona", "--system"),
        ("run --system prompts/mistyped.txt", "--system"),
        ("run --prompt sys.txt --question persona", "--question"),
        ("run --checks needle_grid --needle persona --question Who?", "--needle"),
        ("tune --board local --max-ttft none --require 512 --system persona", "--system"),
        ("prompts --task needle --out out.jsonl --system persona", "--system"),
        ("ask Why? --docs sys.txt --system persona", "--system"),
        ("ask Why? --docs sys.txt --reference persona", "--reference"),
        ("ask persona --docs sys.txt", "QUESTION"),
        ("cases add ours.yaml persona", "QUESTION"),
        ("cases add ours.yaml Why? --point persona", "--point"),
    ],
)
def test_no_flag_for_text_takes_a_files_name(refusal, command, flag):
    assert f"{flag} takes the text itself" in refusal(command)


@pytest.mark.parametrize("name", ["sys.txt", "persona"])
def test_a_suite_does_not_take_the_name_of_a_file_beside_it(tiny, tmp_path, name):
    (tmp_path / name).write_text("Be brief.")
    (suite := tmp_path / "suite.toml").write_text(
        f'[defaults]\nsystem = "{name}"\n[boards.a]\nboard = "local"\n[models.m]\nmodel = "{tiny}"\n'
    )
    outcome = CliRunner().invoke(make_app(["bench"]), ["bench", str(suite)])
    assert (outcome.exit_code, "takes the text itself" in outcome.stderr) == (2, True)


@pytest.mark.parametrize("text", ["sys.txt ", "Answer from notes.txt", "请阅读notes.txt", "docs", "x" * 5000])
def test_text_that_only_resembles_a_files_name_is_text(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sys.txt").touch()
    (tmp_path / "docs").mkdir()
    assert make_request(Options(model="m.gguf", system=text)).settings.system.strip() == text.strip()


CHATS = {
    "list": json.dumps(MESSAGES),
    "request": json.dumps({"model": "m", "messages": MESSAGES}, indent=2),
    "lines": "\n".join(map(json.dumps, MESSAGES)),
    "lines of requests": 2 * (json.dumps({"messages": MESSAGES}) + "\n"),
    "ShareGPT": json.dumps({"conversations": [{"from": "human", "value": "Hello"}]}),
    "YAML": yaml.safe_dump({"messages": MESSAGES}),
    "Python": repr(MESSAGES),
}


@pytest.mark.planted("a conversation's JSON is sent as one message")
def test_a_gate_does_not_take_a_conversation_for_a_prompt(refusal, tmp_path):
    (tmp_path / "chat.json").write_text(CHATS["request"])
    assert "chat.json is a list of chat messages" in refusal(f"{GATE} --prompt chat.json")


@pytest.mark.parametrize("chat", CHATS.values(), ids=CHATS)
def test_a_conversation_is_known_by_its_content(tmp_path, chat):
    (tmp_path / "prompt.txt").write_text(chat, "utf-16")
    with pytest.raises(InputError, match="list of chat messages"):
        read_prompt(tmp_path / "prompt.txt")


@pytest.mark.parametrize(
    "text", ['[{"name": "pi", "role": "user"}]', '{"type": "pump", "value": 3}', f"Sum up:\n{CHATS['list']}"]
)
def test_other_json_is_a_prompt(tmp_path, text):
    (tmp_path / "data.json").write_text(text)
    assert read_prompt(tmp_path / "data.json") == text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("panel.PNG", PNG, "is an image"),
        ("panel.svg", b"<svg/>", "is an image"),
        ("frame", PNG, "not a text file"),
        ("frame.raw", bytes(range(64, 192)) * 8 + bytes(200), "not a text file"),
        ("hum.wav", b"RIFF\x24\x08\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0" + bytes(40), "not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_image_or_other_binary_file_is_no_prompt(refusal, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assert cause in refusal(f"run --prompt {name}")


def write_case(path, fields):
    case = {"question": "What does it show?", "keywords": "70", "passages": "It shows 70."} | fields
    with path.open("w") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([case, case.values()])
        else:
            file.write(json.dumps(case) if path.suffix == ".jsonl" else yaml.safe_dump([case]))
    return path


@pytest.mark.planted("a case is asked without its image or its history")
@pytest.mark.parametrize(
    ("key", "cause"), [("photo", "names an image"), ("history", "is not a list of messages")]
)
def test_a_gate_does_not_ask_a_part_of_a_case(refusal, tmp_path, key, cause):
    write_case(tmp_path / "ours.yaml", {key: "panel"})
    assert f"line 1: {key} {cause}" in refusal(f"{GATE} --cases ours.yaml")


@pytest.mark.parametrize("ending", ["yaml", "jsonl", "csv"])
@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"Pictures": ["a", "b"]}, "names an image"),
        ({"image_url": {"url": "x"}}, "names an image"),
        ({"照片": "面板"}, "names an image"),
        ({"file": "shots/panel.jpg"}, "names an image"),
        ({"messages": MESSAGES}, "holds a conversation"),
        ({"Previous turns": [["Hello", "Hi"]]}, "holds a conversation"),
        ({"conversation": "A: Hello"}, "holds a conversation"),
        ({"before": MESSAGES}, "holds a conversation"),
        ({"question": MESSAGES}, "holds a conversation"),
        ({"system": "You are the pump's assistant"}, "no system message of its own"),
        ({"instruction": "rules.txt"}, "instruction takes the text itself"),
        ({"passages": ["manuals/pump.PDF"]}, "passages takes the text itself"),
        ({"system_prompt": "Be brief."}, "no system message of its own"),
    ],
)
def test_other_names_for_images_and_turns(tmp_path, ending, fields, cause):
    with pytest.raises(InputError, match=cause):
        read_cases(write_case(tmp_path / f"ours.{ending}", fields))


@pytest.mark.parametrize("ending", ["yaml", "jsonl", "csv"])
def test_empty_fields_and_notes_are_no_images_or_turns(tmp_path, ending):
    fields = {"image": "", "history": [], "notes": "panel.png", "keywords": "logo.png", "system": "fuel pump"}
    (case,) = read_cases(write_case(tmp_path / f"ours.{ending}", fields))
    assert (case.keywords, case.other["notes"]) == ((("logo.png",),), "panel.png")


def test_a_huge_prompt_is_refused_within_three_gigabytes(tiny, tmp_path):
    (prompt := tmp_path / "log.txt").write_text("The pump stops. " * (60 * 2**16))
    done = subprocess.run(
        [sys.executable, "-m", "edgectx", "run", "--model", tiny, "--prompt", prompt],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (3 * 10**9,) * 2),
    )
    assert (done.returncode, "larger than 4 MiB" in done.stderr) == (2, True), done.stderr


def test_other_text_that_is_tokenized_whole_has_a_limit(tmp_path):
    long = "word " * 2**18
    with pytest.raises(InputError, match="--system is longer than 1,048,576 characters"):
        make_request(Options(model="m.gguf", system=long))
    with pytest.raises(InputError, match="question: it is longer than 1,048,576 characters"):
        read_cases(write_case(tmp_path / "ours.jsonl", {"question": long}))
    for path in (prompts := [tmp_path / f"{number}.txt" for number in range(5)]):
        path.write_text(long * 3)
    with pytest.raises(InputError, match="larger than 16 MiB together"):
        make_request(Options(model="m.gguf", prompt=prompts))
