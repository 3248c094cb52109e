"""What Android's own services say about a step, whichever link and engine it had."""

import re

from edgectx.board.shell import Shell
from edgectx.core.sample_data import Json
from edgectx.core.samples import FailureCause

NOT_AN_APP = (
    "the engine ran as a shell's process, which Android does not kill as it would an app; "
    "an app may be killed at a shorter length"
)
# The board's own clock comes last, since the host's may differ from it.
_ASK_FOR_KILLS = "logcat -d -v epoch -s lowmemorykiller:I | tail -n 50; date +%s"
_KILL = re.compile(r"^ *(\d+)\.\d+ .*lowmemorykiller *: Kill(?:ing)? '([^'\n]*)'", re.MULTILINE)
# An engine that died between two steps is missed only in the second.
_BEFORE_THE_STEP_S = 5
# From 1, "light", to 6, "shutdown". A phone may throttle at 0 too, so that says nothing.
_THROTTLING = re.compile(r"^Thermal Status: [1-6]\s*$", re.MULTILINE)


def last_kill(said: str, within_s: float) -> str | None:
    """The name of the last process that lmkd killed, if that was recent enough."""
    now = said.rpartition("\n")[2]
    names = [name for at, name in _KILL.findall(said) if now.isdigit() and int(now) - int(at) <= within_s]
    return names[-1] if names else None


def with_evidence(shell: Shell, data: Json, took_s: float) -> Json:
    """A step's outcome, with lmkd's kills and the thermal service's status taken into account."""
    if data.get("death") == FailureCause.KILLED.value and data["failure"].get("signal") == "SIGKILL":
        if name := last_kill(shell.run(_ASK_FOR_KILLS).text, took_s + _BEFORE_THE_STEP_S):
            detail = f"killed by SIGKILL while lmkd was killing for want of memory (its last was {name})"
            return data | {"death": FailureCause.OOM.value, "detail": detail}
    elif "conditions" in data:
        if "load_s" in data:
            data = data | {"unchecked": data.get("unchecked", {}) | {"app": NOT_AN_APP}}
        if _THROTTLING.search(shell.run("dumpsys thermalservice").text):
            data = data | {"conditions": data["conditions"] | {"throttled": True}}
    return data
