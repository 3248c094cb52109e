"""The first process of the private namespaces in which adbd runs. adbd.py starts it, and nothing else may.

Debian's adbd is a shell with no authentication. It listens on every interface and on vsock, which a network
namespace does not confine. So it starts only once there is no interface but loopback, and vsock is refused.
Each line of standard input is an order. When that input ends, so does every process in the namespaces.
"""

import contextlib
import ctypes
import errno
import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

ADBD_PORT, SERVER_PORT, SHELL_USER = 5599, 5037, 2000
_ALLOW, _FAIL_WITH, _MASKED_EQUAL = 0x7FFF0000, 0x00050000, 7


class _Comparison(ctypes.Structure):
    _fields_ = [
        ("argument", ctypes.c_uint),
        ("how", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("value", ctypes.c_uint64),
    ]


def refuse_vsock():
    """For this process and all that it starts."""
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(_ALLOW))
    call = seccomp.seccomp_syscall_resolve_name(b"socket")
    vsock = ctypes.byref(_Comparison(0, _MASKED_EQUAL, 0xFFFFFFFF, socket.AF_VSOCK))
    refusal = _FAIL_WITH | errno.EAFNOSUPPORT
    if seccomp.seccomp_rule_add_array(rules, refusal, call, 1, vsock) or seccomp.seccomp_load(rules):
        sys.exit("the seccomp filter was not loaded")
    try:
        socket.socket(socket.AF_VSOCK).close()
    except OSError as error:
        if error.errno == errno.EAFNOSUPPORT:
            return
    sys.exit("the seccomp filter does not refuse vsock")


def has_only_loopback():
    return [name for _, name in socket.if_nameindex()] == ["lo"]


def mount(*words):
    subprocess.run(["mount", *words], check=True)


def mount_all(root, llama_cpp):
    mount("--bind", root, root)
    mount("-t", "proc", "proc", root / "proc")
    for name in ("null", "zero", "urandom"):
        (root / "dev" / name).touch()
        mount("--bind", f"/dev/{name}", root / "dev" / name)
    mount("-t", "devpts", "-o", "newinstance,ptmxmode=666", "devpts", root / "dev/pts")
    (root / "dev/ptmx").symlink_to("pts/ptmx")
    mount("-t", "tmpfs", "-o", "size=1m", "tmpfs", root / "small")
    mount("--bind", "-o", "ro", llama_cpp, root / "data/local/tmp/llama.cpp")
    (root / "boot_id").write_text(f"{uuid.uuid4()}\n")
    mount("--bind", root / "boot_id", root / "proc/sys/kernel/random/boot_id")
    # The adb server must not take a phone that is plugged into this machine.
    if os.path.isdir("/dev/bus/usb"):
        mount("-t", "tmpfs", "tmpfs", "/dev/bus/usb")


def start(command, port, environment):
    process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    while process.poll() is None:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return process
        time.sleep(0.01)
    sys.exit(f"{command} ended")


def processes_of_the_board(root):
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (folder / "root").samefile(root):
                yield int(folder.name)


def reap(*_):
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def main(root, llama_cpp, adb, libraries):
    if os.getpid() != 1 or not has_only_loopback():
        sys.exit("these are no private namespaces")
    refuse_vsock()
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    mount_all(root := Path(root), llama_cpp)
    signal.signal(signal.SIGCHLD, reap)
    scratch = {"HOME": str(root.parent), "LD_LIBRARY_PATH": libraries, "ADB_MDNS": "0"}
    start([adb, "server", "nodaemon"], SERVER_PORT, scratch)
    chroot = ["/usr/sbin/chroot", f"--userspec={SHELL_USER}:{SHELL_USER}", root, "/bin/adbd"]
    for order in map(str.strip, sys.stdin):
        if order == "start":
            adbd = start(chroot, ADBD_PORT, {"ADBD_PORT": str(ADBD_PORT), "PATH": "/bin"})
        elif order == "kill":
            adbd.kill()
            adbd.wait()
        elif order == "cut power":
            while pids := list(processes_of_the_board(root)):
                for pid in pids:
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)
            (root / "boot_id").write_text(f"{uuid.uuid4()}\n")
        print("done", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
