"""Drafts a board's profile from what the board says about itself."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from edgectx.board.own_machine import OwnMachine
from edgectx.board.profile import shipped_profiles
from edgectx.board.shell_board import ShellBoard
from edgectx.board.survey import Survey, survey
from edgectx.core.settings import Runtime
from edgectx.util.errors import BoardError, InputError, LinkLostError
from edgectx.util.schema import validate
from edgectx.util.textfile import write_file
from edgectx.util.tomlfile import Table, read_toml
from edgectx.util.units import format_size

_SECTIONS = ("runtime", "limits", "hooks", "server", "command")
# The limits are the product's to set, so they are shown and left off.
_EXAMPLE_LIMITS = {"ttft": "30s", "memory": "3GiB"}


def _toml(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _comment(text: str) -> str:
    return "# " + "".join(each if each.isprintable() else " " for each in text)


class _Draft:
    """What the user gave stands; the board's answers fill the gaps, each with its reason."""

    def __init__(self, board: ShellBoard, threads: int | None) -> None:
        given = board.profile.model_dump(exclude_unset=True, exclude={"tried_on_hardware"})
        self.tables: dict[str, Table] = {name: given.pop(name, {}) for name in _SECTIONS}
        self.tables = {"": given} | self.tables
        self.notes: dict[str, list[str]] = {name: [] for name in self.tables}
        if threads is not None:
            # As in a run, the flag is for prefill too.
            self.tables["runtime"].pop("threads_batch", None)
            self.tables["runtime"]["threads"] = threads
        for key, limit in self.tables["limits"].items():
            in_bytes = key in ("memory", "kv", "free")
            self.tables["limits"][key] = "none" if limit is None else f"{limit}B" if in_bytes else limit
        for table, key in ((given, "identity"), (self.tables["server"], "binary")):
            if key in table:
                # The profile's paths are taken from its own folder.
                table[key] = os.path.abspath(os.path.expanduser(table[key]))

    def suggest(self, section: str, values: Table, why: str) -> None:
        if not values.keys() & self.tables[section].keys():
            self.tables[section] |= values
            self.notes[section].append(why)

    def lines(self) -> Iterator[str]:
        for name, table in self.tables.items():
            if name and (table or self.notes[name]):
                yield f"\n[{name}]"
            yield from map(_comment, self.notes[name])
            yield from (f"{key} = {_toml(value)}" for key, value in table.items())


def _choose_work_folder(draft: _Draft, board: ShellBoard, found: Survey) -> None:
    if not board.facts.workdir_is_in_ram:
        return
    why = f"{board.facts.workdir} is in RAM, where a model would count against the board's memory."
    draft.notes[""].append(why)
    if found.disk:
        draft.suggest("", {"workdir": f"{found.disk}/edgectx"}, f"{found.disk} is on disk.")


def _choose_cpus(draft: _Draft, found: Survey) -> None:
    given = draft.tables["runtime"]
    threads, fast = given.get("threads"), found.fast_cpus
    if fast and max(threads or 0, given.get("threads_batch", 0)) <= len(fast):
        why = f"The fast cores, {len(fast)} of {len(found.cpu_speeds)}: slow ones would hold them up."
        values: Table = {} if threads else {"threads": len(fast)}
        draft.suggest("runtime", values | {"cpus": ",".join(map(str, fast))}, why)
    elif not threads:
        draft.notes["runtime"].append(
            "Set threads as the firmware ships it. The default is one for each core."
        )
    if found.has_gpu:
        draft.notes["runtime"].append("There is an NVIDIA GPU. gpu_layers = -1 puts the whole model on it.")


def _lacks_python(board: ShellBoard) -> bool:
    try:
        return not board.python
    except LinkLostError:
        raise
    except BoardError:
        return True


def _choose_engine(draft: _Draft, board: ShellBoard, found: Survey) -> None:
    if not board.profile.uses_agent or not _lacks_python(board):
        _choose_cpus(draft, found)
    elif found.server:
        why = f"The board has no Python 3.9+, and has {found.server}. Make `start` what the firmware ships."
        draft.suggest("server", read_toml(shipped_profiles()[found.server])["server"], why)
    elif board.facts.is_android:
        why = "Android has no Python. Make `start` the command line of your own build."
        draft.suggest("server", read_toml(shipped_profiles()["android"])["server"], why)
        _choose_cpus(draft, found)
    else:
        draft.notes[""].append(
            "No Python 3.9+ was found. Name one in `python`, or add a [server] or a [command]."
        )


def draft_profile(board: ShellBoard, threads: int | None) -> str:
    board.connect()
    facts, draft = board.facts, _Draft(board, threads)
    found = Survey() if isinstance(board, OwnMachine) else survey(board.shell)
    identity, memory_bytes = facts.identity, facts.state["memory_total_bytes"]
    parts = (
        identity["model"] or identity["hostname"],
        identity["machine"],
        memory_bytes and format_size(memory_bytes),
    )
    draft.tables[""]["description"] = ", ".join(filter(None, parts))
    draft.notes[""].append(f"Drafted by `edgectx init`, on {facts.firmware}")
    _choose_work_folder(draft, board, found)
    _choose_engine(draft, board, found)
    if unset := [f"{k} = {_toml(v)}" for k, v in _EXAMPLE_LIMITS.items() if k not in draft.tables["limits"]]:
        draft.notes["limits"] += ["What the product needs, such as:", *unset]
    return "\n".join(draft.lines()) + "\n"


def write_profile(board: ShellBoard, out: Path, overwrite: bool, threads: int | None = None) -> str:
    validate(Runtime, {"threads": threads}, lambda _: "--threads")
    if out.is_file() and not overwrite:
        raise InputError(f"{out} exists.", "Choose another --out, or replace it with --force.")
    write_file(out, (text := draft_profile(board, threads)).encode())
    return text
