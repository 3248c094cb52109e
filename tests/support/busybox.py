"""A board's shell with only a small BusyBox."""

from tests.support.system import program

# No Python, base64, sha256sum, timeout, date or setsid.
APPLETS = "sh cat chmod cut df grep ls md5sum mkdir mv rm rmdir sed sleep stty tail tr uname"


def small_busybox(folder, applets):
    (tools := folder / "small").mkdir()
    for name in applets.split():
        (tools / name).symlink_to(program("busybox", "busybox"))
    (shell := folder / "login").write_text(f'#!/bin/sh\nPATH={tools} exec {tools}/sh "$@"\n')
    shell.chmod(0o755)
    return shell
