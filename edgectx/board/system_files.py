"""Reads a board's sensor files, and what its sensor tools print, in one command."""

import re
from collections.abc import Sequence

from edgectx.board.shell import Shell

# A sensor that is powered down, or is not this user's, fails its read and is left out.
_FILES = """for f in {patterns}; do v=; read -r v <"$f"; [ -z "$v" ] || printf '%s\\t%s\\n' "$f" "$v"; done"""
_NEXT = "edgectx-next-command"


def read_system_files(
    shell: Shell, patterns: Sequence[str], commands: Sequence[str] = ()
) -> tuple[dict[str, str], dict[str, str]]:
    """Each file's first line, by its path from the root; and each command's output, or "" if it fails."""
    printing = "".join(f'; echo {_NEXT}; said=$({command}) && echo "$said"' for command in commands)
    reading = _FILES.format(patterns=" ".join(patterns))
    script = f'{{ cd "$EDGECTX_SYSTEM_ROOT/" && {reading}{printing}; }} 2>/dev/null'
    files, *printed = re.split(rf"(?m)^{_NEXT}$", shell.run(script).text)
    pairs = (line.split("\t", 1) for line in files.splitlines() if "\t" in line)
    said = dict.fromkeys(commands, "") | dict(zip(commands, map(str.strip, printed), strict=False))
    return {path: text.strip() for path, text in pairs}, said
