"""A board with the real adbd, mksh and toybox, and no Python, curl or root. adbd_init.py confines it."""

import contextlib
import ctypes
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from tests.support import adbd_init
from tests.support.system import conda_program, missing, program

# Read before a test moves HOME.
UNPACKED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "edgectx/adbd"
_TOOLS = UNPACKED / "usr/lib/android-sdk/platform-tools"
_UNSHARE = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
_CLONE_NEWNET = 0x40000000

FINGERPRINT = "acme/slate/slate:15/AP4A.250105.002/12701944:user/release-keys"
# Stand-ins, since Debian's adbd comes with none of Android's services. Tests fill the files they print.
_ANDROID_S_TOOLS = {
    "getprop": f"""case $1 in ro.build.fingerprint) echo {FINGERPRINT} ;; ro.product.model) echo Slate 3 ;;
        ro.serialno) echo R5CT1234 ;; sys.boot_completed) [ -e /booting ] || echo 1 ;; esac""",
    "logcat": "cat /data/local/tmp/logcat",
    "dumpsys": 'cat "/data/local/tmp/$1"',
}


def toybox():
    if not (UNPACKED / "ready").exists():
        missing("adbd, with adb and toybox,", "scripts/fetch-adbd (it only unpacks them)")
    return next(UNPACKED.glob("**/bin/toybox"))


def _library_path():
    return ":".join(
        map(str, [*UNPACKED.glob("usr/lib/*-linux-*"), *UNPACKED.glob("usr/lib/*-linux-*/android")])
    )


@cache
def _libraries(*programs):
    environment = {"LD_LIBRARY_PATH": _library_path()}
    said = subprocess.check_output(["/usr/bin/ldd", *programs], env=environment, text=True)
    return set(map(Path, re.findall(r"(/\S+) \(0x", said)))


def install_toybox(folder):
    """With mksh as `sh`. This build has no awk, tr, dd or expr."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(toybox(), folder)
    shutil.copy(program("mksh", "mksh"), folder / "sh")
    for name in set(subprocess.check_output([toybox()], text=True).split()) - {"sh"}:
        (folder / name).symlink_to("toybox")
    return folder


def _make_root(root, llama_server):
    install_toybox(root / "bin")
    shutil.copy(_TOOLS / "adbd", root / "bin")
    for name in ("proc", "dev/pts", "small", "usr/lib", "data/local/tmp/llama.cpp"):
        (root / name).mkdir(parents=True)
    os.chown(root / "data/local/tmp", adbd_init.SHELL_USER, adbd_init.SHELL_USER)
    for library in _libraries(_TOOLS / "adbd", toybox(), program("mksh", "mksh"), llama_server):
        if not library.resolve().is_relative_to(llama_server.parents[1]):
            place = root / (
                "usr/lib" if library.is_relative_to(UNPACKED) else library.parent.relative_to("/")
            )
            place.mkdir(parents=True, exist_ok=True)
            shutil.copy(library, place)


@contextlib.contextmanager
def _in_the_network_of(pid):
    """This thread, and the threads and programs that it starts."""

    def enter(namespace):
        assert ctypes.CDLL(None).setns(namespace.fileno(), _CLONE_NEWNET) == 0

    with open("/proc/thread-self/ns/net") as ours, open(f"/proc/{pid}/ns/net") as theirs:
        enter(theirs)
        try:
            assert adbd_init.has_only_loopback()
            yield
        finally:
            enter(ours)


class AdbBoard:
    address = f"adb://127.0.0.1:{adbd_init.ADBD_PORT}"

    def __init__(self, root, init):
        self.root, self._init = root, init
        self.tmp = root / "data/local/tmp"

    def order(self, *orders):
        """Each is "start" or "kill", for adbd, or "cut power"."""
        for order in orders:
            print(order, file=self._init.stdin, flush=True)
            assert self._init.stdout.readline() == "done\n", (self.root.parent / "log").read_text()

    def become_android(self):
        for name, script in _ANDROID_S_TOOLS.items():
            (self.root / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
            (self.root / "bin" / name).chmod(0o755)


@contextlib.contextmanager
def adb_board(folder):
    """The caller is in the board's private network meanwhile, where an adb server of its own runs."""
    llama_server = Path(conda_program("llama-server", "llama.cpp")).resolve()
    program("ip", "iproute2")
    if os.geteuid() or subprocess.run([*_UNSHARE, "true"]).returncode:
        missing("the right to make namespaces", "run the tests as root, outside a container")
    _make_root(root := folder / "root", llama_server)
    arguments = (root, llama_server.parents[1], _TOOLS / "adb", _library_path())
    command = [*_UNSHARE, sys.executable, "-I", adbd_init.__file__, *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (folder / "log").open("wb") as log, subprocess.Popen(command, stderr=log, **pipes) as init:
        try:
            (board := AdbBoard(root, init)).order("start")
            with _in_the_network_of(init.pid):
                yield board
        finally:
            init.kill()
