import re

import pytest

from tests.support.commands import invoke


@pytest.mark.parametrize("words", ["", "score", "leaderboard", "model", "cases edit"])
def test_help_names_no_python_type(words, capsys):
    assert invoke(*words.split(), "--help") == 0
    shown = capsys.readouterr().out
    assert "--help" in shown
    assert re.findall(r"<\S+>", shown) == []
