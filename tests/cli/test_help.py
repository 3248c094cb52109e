import re
import shlex

import pytest

from edgectx.cli.help import EXAMPLES, MOST_USED
from tests.support.commands import commands, invoke


@pytest.mark.parametrize("words", ["", "score", "leaderboard", "model", "cases edit"])
def test_help_names_no_python_type(words, capsys):
    assert invoke(*words.split(), "--help") == 0
    shown = capsys.readouterr().out
    assert "--help" in shown
    assert re.findall(r"<\S+>", shown) == []


def test_the_commands_stand_under_their_jobs_after_the_examples(capsys):
    invoke("--help")
    shown = capsys.readouterr().out
    order = ["edgectx run --board", "─ Measure ─", "│ gate ", "─ Set up a board", "│ doctor ", "│ history "]
    assert sorted(order, key=shown.index) == order
    assert "─ Commands ─" not in shown


@pytest.mark.parametrize("name", MOST_USED)
def test_a_command_leads_with_examples_and_its_most_used_flags(name, capsys):
    assert invoke(name, "--help") == 0
    before, first, *others = capsys.readouterr().out.split("╭")
    assert f"edgectx {name} --board" in before
    assert first.startswith("─ Most used")
    assert len(re.findall(r"(?m)^│ [ *]* --", first)) == len(MOST_USED[name].split()) <= 10
    assert "--ubatch" in "".join(others)


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name])
def test_every_example_parses(name):
    for _, line in EXAMPLES[name]:
        first, *rest = shlex.split(line.replace("\\\n", " "))
        assert commands()[first,].make_context(first, rest).info_name == name
