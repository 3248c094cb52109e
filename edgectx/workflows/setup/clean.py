"""Removes what edgectx put on a board, and nothing else: the work folder may be shared with other files."""

import re
from dataclasses import dataclass

from edgectx.board.after import run_hooks_left_behind
from edgectx.board.job import Job
from edgectx.board.links.link import quote
from edgectx.board.shell_board import ShellBoard

_HASH = r"[0-9a-f]{64}"
_OWN_NAMES = {
    "agent": re.compile(rf"{_HASH}\.(pyz|gguf|sh)(\.part)?"),
    "prompts": re.compile(rf"{_HASH}\.(tokens|json)(\.part)?"),
    "wheels": re.compile(rf"edgectx-{_HASH}"),
    "models": re.compile(rf"edgectx-{_HASH}"),
}
_JOB_NAME = re.compile(r"[0-9a-f]{16}")


@dataclass(frozen=True)
class Cleaned:
    workdir: str
    # Whose jobs they were.
    stopped: list[str]
    # How many entries of each folder.
    removed: dict[str, int]


def _own(board: ShellBoard, folder: str, pattern: re.Pattern[str]) -> list[str]:
    names = board.shell.run(f"ls {quote(board.facts.workdir / folder)}").text.splitlines()
    return [name for name in names if pattern.fullmatch(name)]


def clean(board: ShellBoard, keep_models: bool, engine_too: bool) -> Cleaned:
    shell, workdir = board.shell, board.facts.workdir
    stopped: list[str] = []
    removed: dict[str, int] = {}
    for name in _own(board, "jobs", _JOB_NAME):
        job = Job(shell, workdir / "jobs" / name)
        if shell.run(f"[ -e {quote(job.folder / 'boot')} ]").status:
            continue
        stopped += [owner] if (owner := job.owner()) else []
        job.stop()
        removed["jobs"] = removed.get("jobs", 0) + 1
    run_hooks_left_behind(shell, workdir / "jobs", None, board.progress)
    for folder, pattern in _OWN_NAMES.items():
        names = [] if keep_models and folder == "models" else _own(board, folder, pattern)
        for start in range(0, len(names), 20):
            batch = " ".join(names[start : start + 20])
            shell.output(f"cd {quote(workdir / folder)} && rm -rf {batch}", f"clean {folder}")
        removed |= {folder: len(names)} if names else {}
    # The first is left by a `provision` that was interrupted.
    for place in (board.trial_environment, *([board.environment] if engine_too else [])):
        if shell.run(f"[ -e {quote(place / 'edgectx-made')} ]").status == 0:
            shell.output(f"rm -rf {quote(place)}", "remove the provisioned engine", timeout_s=600)
            removed[place.name] = 1
    shell.run(f"cd {quote(workdir)} && rmdir jobs {' '.join(_OWN_NAMES)}")
    return Cleaned(str(workdir), stopped, removed)
