"""Tells a death that says something about the length from a fault of the set-up."""

import re

from edgectx.board.shell import INSTALL_PACKAGES
from edgectx.core.sample_data import Json
from edgectx.core.samples import FailureCause
from edgectx.util.errors import BoardError

_ALLOCATION_FAILED = re.compile(
    r"(failed|unable) to allocate|cannot allocate memory|insufficient memory|out of (device |host )?memory"
    r"|bad_alloc|MemoryError|NvMap\w*.* error 12|llama_decode returned -2|ErrorOutOf\w+Memory"
    r"|requires more system memory",
    re.IGNORECASE,
)
# The engine warns of these, and carries on.
_SURVIVED = re.compile(r"pinned memory|mlock|retrying|using host copies")
# Another process asked the engine to end. It did not crash.
SENT_FROM_OUTSIDE = ("SIGTERM", "SIGINT", "SIGHUP")


def telling_line(log: str) -> str:
    lines = (line.strip() for line in log.splitlines())
    return next((line for line in lines if re.search(r"error|failed|assert", line, re.IGNORECASE)), "")


def failed_allocation(said: str) -> str | None:
    fatal = (
        line for line in said.splitlines() if _ALLOCATION_FAILED.search(line) and not _SURVIVED.search(line)
    )
    return next(map(str.strip, fatal), None)


def _telling_line(failure: Json) -> str:
    return telling_line(failure.get("log", "")) or str(failure.get("message", ""))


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


def died(death: FailureCause, detail: str, failure: Json) -> Json:
    return {"death": death.value, "detail": detail, "failure": failure}


def explain(failure: Json, op: str, board: str, cpu_features: str) -> Json:
    """The sample for a death. Raises where no length is to blame."""
    _refuse_set_up_faults(failure, op, board, cpu_features)
    how = failure["how"]
    if how == "gone":
        return died(FailureCause.GONE, "the job had ended", failure)
    if how == "reboot" and failure.get("panic"):
        return died(FailureCause.PANIC, failure["panic"], failure)
    if how == "reboot" and failure.get("power_cycled"):
        return died(FailureCause.TIMEOUT, "the board hung, and was power-cycled", failure)
    if how == "reboot":
        return died(FailureCause.REBOOT, "the board rebooted", failure)
    if how == "stall":
        return died(FailureCause.TIMEOUT, f"no progress for {failure['silent_s']:.0f} s", failure)
    if failure.get("signal") == "SIGKILL":
        if failure.get("kernel_oom"):
            return died(FailureCause.OOM, "the kernel killed the engine for want of memory", failure)
        return died(FailureCause.KILLED, "killed by SIGKILL, with no sign of OOM", failure)
    if failure.get("signal") in SENT_FROM_OUTSIDE:
        return died(FailureCause.KILLED, f"killed by {failure['signal']}", failure)
    if line := failed_allocation(
        f"{failure.get('log', '')}\n{failure.get('type')}: {failure.get('message')}"
    ):
        return died(FailureCause.ALLOC, line, failure)
    if how == "error" and op == "load":
        raise BoardError(
            f"the engine on {board} cannot load this model with these settings: {_telling_line(failure)}.",
            "Check the engine settings, and that its llama-cpp-python is recent enough for the model.",
        )
    if how == "error" and failure["type"] not in ("EngineError", "CacheFullError"):
        raise BoardError(
            f"the agent on {board} failed: {failure['type']}: {failure['message']}.",
            "Check the board's storage, then repeat the command.",
        )
    ending = failure.get("signal") or failure.get("message") or f"exit status {failure.get('status')}"
    return died(FailureCause.CRASH, f"the engine crashed ({ending})", failure)
