"""Logs a board's own power sensor with nothing but its shell."""

import re
from pathlib import PurePosixPath

from edgectx.board.links.link import quote
from edgectx.board.shell_board import ShellBoard
from edgectx.core.samples import Unmeasured
from edgectx.energy.readings import Reading
from edgectx.energy.sources import PMIC_COMMAND, Source

# It runs beside a timing, and its log may cross a serial line, so it reads less often as time goes on.
# It ends when it is told to, or with the job.
_LOGGER = """log=$1 n=0; shift
while [ -e "$log.on" ] && [ -s "${{log%/*}}/pid" ]; do
read -r line _ </proc/uptime
for f; do v=; read -r v <"$EDGECTX_SYSTEM_ROOT/$f"; line="$line ${{v:--}}"; done
[ $# != 0 ] || for v in $({pmic}); do case $v in *=*) v=${{v#*=}} && line="$line ${{v%????[AV]}}"; esac; done
echo "$line" >>"$log"
n=$((n + 1)) pause=0.1; [ $# != 0 ] || pause=0.4; [ $n -lt 150 ] || pause=1
sleep $pause || sleep 1
done"""
_DETACH = """[ -e {log} ] || {{ : >{log} && : >{log}.on || exit
if command -v setsid >/dev/null; then s=setsid; else s=; set -m 2>/dev/null; fi
trap '' HUP; $s sh {script} {log} {files} </dev/null >/dev/null 2>&1 &
set +m; }}"""


class BoardLog:
    """Its times are the board's uptime."""

    clock = "board"

    def __init__(self, board: ShellBoard, source: Source) -> None:
        self._board, self._source, self.name = board, source, source.name

    def _log(self, key: str) -> str:
        return quote(PurePosixPath(self._board.job.folder, f"power-{key}"))

    def begin(self, key: str) -> None:
        """A log that an earlier host began goes on as it is."""
        script = self._board.stager.small_file(_LOGGER.format(pmic=PMIC_COMMAND).encode(), "agent", ".sh")
        files = " ".join(map(quote, self._source.files))
        self._board.shell.run(_DETACH.format(log=self._log(key), script=quote(script), files=files))

    def end(self, key: str) -> list[Reading] | Unmeasured:
        log = self._log(key)
        lines = map(str.split, self._board.shell.run(f"rm -f {log}.on; cat {log}").text.splitlines())
        timed = [
            (float(words[0]), words[1:]) for words in lines if words and re.fullmatch(r"\d+\.\d+", words[0])
        ]
        return self._source.readings(timed)

    def close(self) -> None:
        """The logger ends with the job."""
