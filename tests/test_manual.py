"""README.md and docs/ are held against the program."""

import ast
import json
import re
import shlex
import shutil
import socket
import sys
from functools import cache
from itertools import pairwise
from pathlib import Path

import pytest

from edgectx.prompting.corpus import load_corpus
from edgectx.prompting.images import draw_frame
from tests.support.commands import commands, invoke
from tests.support.tiny_vision import write_tiny_vlm

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
FENCED = re.compile(r"^ *```.*?^ *```", re.DOTALL | re.MULTILINE)
# The first cell of a table's row.
MESSAGE = re.compile(r"^\| `([^`]+)` \|", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def shown_commands(page):
    """Each as the words after `edgectx`."""
    lines = "\n".join(FENCED.findall(text_of(page))).replace("\\\n", " ")
    for line in re.findall(r"(?m)^ *(?:\$ )?(?:scripts/)?edgectx (.*)", lines):
        yield shlex.split(re.split(r" (?:\||>|&&|\|\|) ", line)[0], comments=True)


def split_command(words):
    name = next((name for name in commands() if tuple(words[: len(name)]) == name), None)
    assert name, f"there is no command {words[0]}"
    return commands()[name], words[len(name) :]


def flags_of(command):
    return {"--help", *(flag for parameter in command.params for flag in parameter.opts)}


def names(page):
    return page.name


@pytest.mark.parametrize("page", PAGES, ids=names)
def test_every_command_line_parses_and_every_flag_exists(page):
    for words in shown_commands(page):
        command, rest = split_command(words)
        assert {word.partition("=")[0] for word in rest if word.startswith("--")} <= flags_of(command)
        if "..." not in rest:
            command.make_context(words[0], rest)
    for phrase in re.findall(r"`edgectx ([a-z][^`]*)`", MESSAGE.sub("", FENCED.sub("", text_of(page)))):
        assert set(re.findall(r"--[a-z-]+", phrase)) <= flags_of(split_command(phrase.split())[0])


@pytest.mark.parametrize("page", PAGES, ids=names)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", FENCED.sub("", text_of(page))):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", text_of(target))
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


@cache
def texts_in_the_source():
    """With … wherever an f-string has a value."""

    def text(node):
        if isinstance(node, ast.JoinedStr):
            return "".join(part.value if isinstance(part, ast.Constant) else "…" for part in node.values)
        return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""

    trees = (ast.parse(text_of(file)) for file in CHECKOUT.glob("edgectx/**/*.py"))
    return "\0".join(filter(None, (text(node) for tree in trees for node in ast.walk(tree))))


def test_every_message_in_troubleshooting_is_one_that_edgectx_prints():
    quoted = MESSAGE.findall(text_of(CHECKOUT / "docs/troubleshooting.md"))
    assert len(quoted) > 30
    assert [message for message in quoted if message not in texts_in_the_source()] == []


# What the lab below can't stand in for: a compiler's quarter of an hour, services on other hosts, and a
# power sensor.
NOT_RUN = re.compile(r"^provision|https?://|hf:|--max-energy")


class Lab:
    """Has the files that the examples name, with a tiny model for each of theirs and a board on loopback."""

    def __init__(self, server, tiny):
        self._tiny = tiny
        common = f'python = "{sys.executable}"\nfirmware_command = "echo release-1.4"\n[runtime]\nthreads = 1'
        Path("lab.toml").write_text(f'address = "local"\n{common}')
        Path("ssh.toml").write_text(
            f'address = "{server.address}"\nidentity = "{server.key}"\nhost_key = "any"\n{common}'
        )

    def _gate(self):
        flags = {
            "board": "lab.toml",
            "model": self._tiny,
            "require": "512",
            "max-ttft": "none",
            "checks": "none",
        }
        return [f"--{name}={value}" for name, value in flags.items()] + ["--ttft-tolerance=1000"]

    def _provide(self, flag, word):
        if (path := Path(word)).suffix == ".jsonl" and path.exists():
            # As the user's own harness would.
            replied = ({"pred": "a"} | json.loads(line) for line in text_of(path).splitlines())
            path.write_text("\n".join(map(json.dumps, replied)))
        if path.exists() or flag in ("--out", "--export"):
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        if (CHECKOUT / word).is_file():
            shutil.copy(CHECKOUT / word, path)
        elif path.suffix == ".txt":
            path.write_text(
                "\n\n".join(load_corpus(None, None).paragraphs)[: 9000 if flag == "--curve-text" else 1500],
                encoding="utf-8",
            )
        elif path.suffix == ".jpg":
            path.write_bytes(draw_frame(640, 480).content)
        elif path.suffix == ".toml":
            path.write_text(
                f'[boards.a]\nboard = "lab.toml"\n[models.m]\nmodel = "{self._tiny}"\nlengths = "512"'
            )
        elif flag == "--baseline":
            assert invoke("gate", *self._gate(), "--export", path) == 0
        elif path.suffix == ".jsonl":
            path.write_text('{"question": "q", "pred": "a", "answers": ["a"]}')

    def _stand_in(self, flag, word):
        if flag in ("--model", "--other-model") or (flag == "--reference" and word.endswith(".gguf")):
            return [shutil.copy(self._tiny, re.sub(r"^hf:.*", "hub.gguf", word))]
        if word == "--quant" or flag == "--quant":
            return []
        swapped = {
            "--board": "ssh.toml" if "://" in word else "lab.toml",
            "--require": "512",
            "--samples": "1",
            "--soak": "1s",
        }
        if word == "..." or flag in swapped:
            return self._gate() if word == "..." else [swapped[flag]]
        if flag == "--source":
            return ["manual.txt"]
        if flag == "--docs":
            Path(word).mkdir(exist_ok=True)
            Path(word, "manual.txt").write_text("The pump stops at seventy degrees.")
        elif re.fullmatch(r"[\w./-]+\.[a-z]+", word):
            self._provide(flag, word)
        return [word]

    def adapt(self, words):
        words = [new for flag, word in pairwise(["", *words]) for new in self._stand_in(flag, word)]
        if "--image" in words:
            Path("vision").mkdir(exist_ok=True)
            words[words.index("--model") + 1] = write_tiny_vlm(Path("vision"), "idefics3")[0]
        flags = flags_of(split_command(words)[0])
        if "--lengths" in flags and "--require" not in flags and "--prompt" not in words:
            words += ["--lengths", "2k" if {"--task", "--max-turn-ttft"} & set(words) else "1k"]
        return words + (["--checks", "none"] if words[0] == "tune" else [])


IN_DOCS = [
    pytest.param(page, marks=pytest.mark.exhaustive) for page in PAGES[1:] if any(shown_commands(page))
]


@pytest.mark.slow
@pytest.mark.parametrize("page", [PAGES[0], *IN_DOCS], ids=names)
def test_the_commands_of_a_page_run_in_its_order(page, start_server, tiny, tmp_path, monkeypatch, capsys):
    def loopback_only(host, *rest, look_up=socket.getaddrinfo, **options):
        assert host == "127.0.0.1", f"an example reaches for {host}"
        return look_up(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    monkeypatch.chdir(tmp_path)
    lab = Lab(start_server(), tiny)
    for words in map(lab.adapt, shown_commands(page)):
        if "latest" in words and invoke("show", "latest"):
            invoke("run", "--model", tiny, "--lengths", "512", "--checks", "none")
        for name in (word for word in words if words[0] == "compare" and re.fullmatch(r"q\d", str(word))):
            invoke("run", "--model", tiny, "--lengths", "512", "--checks", "none", "--run-id", name)
        if not NOT_RUN.search(" ".join(map(str, words))):
            code, said = invoke(*words), capsys.readouterr().err
            # Random weights fail a quality check, or even its control, and that is a measurement too.
            assert code in (0, 1) or (code == 3 and "can't be measured" in said), f"{words}\n{said}"
