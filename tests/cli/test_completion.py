"""Tab, pressed in a real bash."""

import re
import sysconfig
from pathlib import Path

import pytest

from tests.support.system import wait_until


@pytest.mark.slow
def test_bash_completes_commands_flags_boards_choices_and_files(start_console):
    console = start_console("bash")
    (console.home / "my-model.gguf").touch()

    def after_typing(keys, expected):
        del console.from_board[:]
        console.type(keys.encode())
        wait_until(lambda: re.search(expected, console.from_board.decode(errors="replace")))

    setting = f"export PATH={sysconfig.get_path('scripts')}:$PATH PYTHONPATH={Path(__file__).parents[2]}"
    after_typing(f"{setting}; edgectx --install-completion\n", "installed")
    after_typing(". ~/.bashrc; complete -p edgectx\n", "-F _edgectx")
    after_typing("edgectx ga\t", "gate")
    after_typing("--max-tt\t", "max-ttft")
    after_typing("1s --board jets\t", "jetson-orin-nano")
    after_typing("\x15edgectx run --flash-attn of\t", "off")
    after_typing("--model my-\t", "my-model.gguf")
