"""What a board exposes, as one file for a bug report. tests/bundles/ replays such files."""

import json
from collections.abc import Sequence
from pathlib import Path

from edgectx.agent.sensors import POWER_MODE_FILES
from edgectx.board.links.link import quote
from edgectx.board.shell_board import ShellBoard
from edgectx.board.system_files import read_system_files
from edgectx.core.sample_data import Json
from edgectx.energy import sources
from edgectx.engines.server.connect import api_key
from edgectx.engines.server.supervisor import SupervisorClient
from edgectx.util.textfile import write_file
from edgectx.util.version import __version__

FORMAT, VERSION = "edgectx bundle", 1
# By name, and never a whole folder: beside them lie serial numbers and addresses.
_FILES = (
    *sources.FILES,
    *(f"sys/class/thermal/thermal_zone*/{name}" for name in ("type", "temp")),
    *(f"sys/class/thermal/cooling_device*/{name}" for name in ("type", "cur_state", "max_state")),
    *(f"sys/class/hwmon/hwmon*/{name}" for name in ("name", "*_label", "*_input", "*_alarm")),
    *(f"sys/class/power_supply/*/{name}" for name in ("type", "status", "current_now", "voltage_now")),
    *(f"sys/class/devfreq/*/{name}" for name in ("cur_freq", "governor")),
    *(
        f"sys/devices/system/cpu/cpufreq/policy*/scaling_{name}"
        for name in ("cur_freq", "max_freq", "governor")
    ),
    *POWER_MODE_FILES,
)
_COMMANDS = ("vcgencmd get_throttled", sources.PMIC_COMMAND, "cat /proc/meminfo")
_TOOLS = (
    "bash busybox toybox mksh python3 curl wget nc setsid sha256sum md5sum base64 taskset dmesg vcgencmd "
    "nvpmodel tegrastats nvcc cmake getprop dumpsys logcat"
)
_LOG_BYTES = 30_000


def _engine_log(board: ShellBoard) -> str:
    """The agent has only read `doctor`'s own tokens. Of a server's log, the lines about loading the model."""
    if not (server := board.profile.server):
        return board.shell.run(f"tail -c {_LOG_BYTES} {quote(board.job.folder / 'engine.log')}").text
    log, key = SupervisorClient(board, None).log(server.log) if server.log else "", api_key(server)
    return log.replace(key, "[the key]") if key else log


def look_at(board: ShellBoard, *, has_job: bool) -> Json:
    facts = board.facts
    files, commands = read_system_files(board.shell, _FILES, _COMMANDS)
    tools = board.shell.run(f"for t in {_TOOLS}; do command -v $t >/dev/null && echo $t; done").text
    source = sources.find_source(files, commands[sources.PMIC_COMMAND])
    return {
        "board": {name: facts.identity[name] for name in ("model", "machine")}
        | {"firmware": facts.firmware, "cpu_features": facts.cpu_features, "filesystem": facts.filesystem}
        | facts.state,
        "files": files,
        "commands": {command: said for command, said in commands.items() if said},
        "tools": tools.split(),
        "power_source": source and source.name,
        "engine_log": _engine_log(board) if has_job else "",
    }


def write_bundle(path: Path, seen: Json, findings: Sequence[Json]) -> None:
    bundle = {
        "format": FORMAT,
        "version": VERSION,
        "edgectx_version": __version__,
        **seen,
        "findings": findings,
    }
    write_file(path, json.dumps(bundle, indent=1, ensure_ascii=False).encode(errors="replace"))
