"""Plays back what `doctor --bundle` wrote of a board: its sensor files, and what its tools print."""

import os
import shlex


def write_tree(root, files):
    for name, text in files.items():
        (path := root / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n")


def replay(bundle, folder, monkeypatch):
    write_tree(folder / "root", bundle["files"])
    monkeypatch.setenv("EDGECTX_SYSTEM_ROOT", str(folder / "root"))
    answers = [
        f"{shlex.quote(command.partition(' ')[2])}) echo {shlex.quote(said)} ;;"
        for command, said in bundle["commands"].items()
        if command.startswith("vcgencmd ")
    ]
    if answers:
        write_tree(folder, {"bin/vcgencmd": f'#!/bin/sh\ncase "$*" in {" ".join(answers)} *) exit 1 ;; esac'})
        (folder / "bin/vcgencmd").chmod(0o755)
        monkeypatch.setenv("PATH", f"{folder / 'bin'}:{os.environ['PATH']}")
