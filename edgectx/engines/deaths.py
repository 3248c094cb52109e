"""Tells a death that says something about the length from a fault of the set-up."""

import re

from edgectx.board.shell import INSTALL_PACKAGES
from edgectx.errors import BoardError
from edgectx.samples import Death, Json

_ALLOCATION_FAILED = re.compile(
    r"(failed|unable) to allocate|cannot allocate memory|insufficient memory|out of (device |host )?memory"
    r"|bad_alloc|MemoryError|NvMap\w*.* error 12|llama_decode returned -2|ErrorOutOf\w+Memory",
    re.IGNORECASE,
)
# The engine warns of these, and carries on.
_SURVIVED = re.compile(r"pinned memory|mlock|retrying|using host copies")


def _telling_line(failure: Json) -> str:
    lines = [line.strip() for line in failure.get("log", "").splitlines()]
    faults = [line for line in lines if re.search(r"error|failed|assert", line, re.IGNORECASE)]
    return str(faults[0] if faults else failure.get("message", ""))


def _refuse_set_up_faults(failure: Json, op: str, board: str, cpu_features: str) -> None:
    message = failure.get("message", "")
    if failure.get("signal") == "SIGILL":
        raise BoardError(
            f"the engine on {board} was built for another CPU (illegal instruction). This one has: "
            f"{cpu_features or 'unknown features'}.",
            "Build it on the board: edgectx provision --rebuild",
        )
    if "No space left" in message:
        raise BoardError(
            f"the disk of {board} is full.", "Free some space there, or choose another --workdir."
        )
    if failure.get("type") == "DamagedPromptError":
        raise BoardError(f"on {board}, {message}.", "Check its storage, then repeat the command.")
    if failure.get("type") == "TemperatureError":
        raise BoardError(f"cannot cool {board} as asked: {message}.", "Raise --cool-to, or leave it out.")
    if failure["how"] == "supervisor":
        raise BoardError(
            f"the agent on {board} failed: {message}.", "Repeat the command with the same --run-id."
        )
    if op == "describe":
        how = message or failure.get("signal") or _telling_line(failure) or failure["how"]
        raise BoardError(f"the engine does not start on {board}: {how}.", INSTALL_PACKAGES)


def _died(death: Death, detail: str, failure: Json) -> Json:
    return {"death": death.value, "detail": detail, "failure": failure}


def explain(failure: Json, op: str, board: str, cpu_features: str) -> Json:
    """The sample for a death. Raises where no length is to blame."""
    _refuse_set_up_faults(failure, op, board, cpu_features)
    how = failure["how"]
    if how == "gone":
        return _died(Death.GONE, "the job had ended", failure)
    if how == "reboot" and failure.get("panic"):
        return _died(Death.PANIC, failure["panic"], failure)
    if how == "reboot" and failure.get("power_cycled"):
        return _died(Death.TIMEOUT, "the board hung, and was power-cycled", failure)
    if how == "reboot":
        return _died(Death.REBOOT, "the board rebooted", failure)
    if how == "stall":
        return _died(Death.TIMEOUT, f"no progress for {failure['silent_s']:.0f} s", failure)
    if failure.get("signal") == "SIGKILL":
        if failure.get("kernel_oom"):
            return _died(Death.OOM, "the kernel killed the engine for want of memory", failure)
        return _died(Death.KILLED, "killed by SIGKILL, with no sign of OOM", failure)
    said = [*failure.get("log", "").splitlines(), f"{failure.get('type')}: {failure.get('message')}"]
    fatal = (line for line in said if _ALLOCATION_FAILED.search(line) and not _SURVIVED.search(line))
    if line := next(fatal, None):
        return _died(Death.ALLOC, line.strip(), failure)
    if how == "error" and op == "load":
        raise BoardError(
            f"the engine on {board} cannot load this model with these settings: {_telling_line(failure)}.",
            "Check the engine settings, and that its llama-cpp-python is recent enough for the model.",
        )
    if how == "error" and failure["type"] != "EngineError":
        raise BoardError(
            f"the agent on {board} failed: {failure['type']}: {failure['message']}.",
            "Check the board's storage, then repeat the command.",
        )
    ending = failure.get("signal") or failure.get("message") or f"exit status {failure.get('status')}"
    return _died(Death.CRASH, f"the engine crashed ({ending})", failure)
