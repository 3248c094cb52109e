"""A serial console: a real shell on a real pty, behind a line that can be made noisy."""

import contextlib
import os
import random
import select
import shutil
import signal
import subprocess
import sys
import termios
import threading
import tty

from tests.support.system import program

USER, PASSWORD = "operator", "s3cret pa$$"
_MINIMAL = "cat chmod cut df grep ls md5sum mkdir mv rm rmdir sed stty tail tr uname"
_GETTY = """while :; do
    printf '\\nboard login: '; read -r name
    [ -n "$name" ] || continue
    stty -echo; printf 'Password: '; read -r password; stty echo; echo
    if [ "$name:$password" = "$ACCOUNT" ]; then echo 'Last login: today'; $BOARD_SHELL
    else echo 'Login incorrect'; fi
done"""
_KERNEL_LINE = b"[ %4d.%06d] usb 1-1: new high-speed USB device number 7 using xhci-hcd\r\n"


def _tools(folder, shell, names, busybox=False):
    """A PATH with only these programs, and `sh`."""
    (tools := folder / "bin").mkdir()
    (tools / "sh").symlink_to(shell)
    for name in names.split():
        (tools / name).symlink_to(program("busybox", "busybox") if busybox else shutil.which(name))
    return str(tools)


class Console:
    """`shell` is bash, busybox, or minimal: dash with no base64, sha256sum, od or timeout; with `busybox`,
    its applets."""

    def __init__(self, folder, shell="bash", *, login=False, tools=_MINIMAL, busybox=False):
        self.home = folder / "home"
        self.home.mkdir(parents=True)
        self._folder, self._login = folder, login
        # A coloured prompt; bash adds bracketed paste, and wraps long lines at 80 columns.
        self._environment = {
            "HOME": str(self.home),
            "TERM": "xterm",
            "PS1": "\x1b[1;32mboard\x1b[0m:~> ",
            "PATH": "/usr/bin:/bin",
        }
        self._environment |= {
            "ACCOUNT": f"{USER}:{PASSWORD}",
            "OMP_WAIT_POLICY": "passive",
            "BOARD_SHELL": "sh -i",
        }
        if shell == "bash":
            self._environment["BOARD_SHELL"] = (
                f"env PS1=\x1b[32mbash\x1b[0m> {program('bash', 'bash')} --norc -i"
            )
            self._environment["PATH"] = _tools(folder, shutil.which("bash"), "") + ":/usr/bin:/bin"
        elif shell == "busybox":
            self._environment["PATH"] = _tools(folder, program("busybox", "busybox"), "") + ":/usr/bin:/bin"
        else:
            self._environment["PATH"] = _tools(
                folder, program(name := "busybox" if busybox else "dash", name), tools, busybox
            )
        self._near, self._near_end = os.openpty()
        tty.setraw(self._near_end)
        os.set_blocking(self._near, False)
        self.device = os.ttyname(self._near_end)
        self.to_board, self.from_board = bytearray(), bytearray()
        self.unplugged = self._closed = False
        self.noise()
        self._boot()
        self._thread = threading.Thread(target=self._carry, daemon=True)
        self._thread.start()

    def _boot(self):
        self._far, self._far_end = os.openpty()
        os.set_blocking(self._far, False)
        script = "trap : INT; " + (_GETTY if self._login else "while :; do $BOARD_SHELL; done")
        # Started in the background, the tests inherit an ignored SIGINT, and Ctrl-C would stop nothing.
        command = [program("env", "coreutils"), "--default-signal", program("setsid", "util-linux"), "-c"]
        command += ["/bin/sh", "-c", script]
        ends = dict.fromkeys(("stdin", "stdout", "stderr"), self._far_end)
        self._process = subprocess.Popen(command, env=self._environment, cwd=self.home, **ends)

    def noise(self, seed=0, byte_rate=0.0, kernel_rate=0.0):
        self._random, self._byte_rate, self._kernel_rate = random.Random(seed), byte_rate, kernel_rate
        self.damaged = self.kernel_lines = 0

    def _damage(self, data):
        if not self._byte_rate:
            return data
        result = bytearray()
        for byte in data:
            if self._random.random() >= self._byte_rate:
                result.append(byte)
                continue
            self.damaged += 1
            result += bytes([self._random.randrange(256)]) if self._random.random() < 0.5 else b""
        return bytes(result)

    def _with_kernel_line(self, data):
        if self._random.random() >= self._kernel_rate:
            return data
        self.kernel_lines += 1
        at = self._random.randint(0, len(data))
        return data[:at] + _KERNEL_LINE % (self.kernel_lines, self._random.randrange(10**6)) + data[at:]

    def _carry(self):
        waiting = {self._near: b"", self._far: b""}
        while not self._closed:
            readable, writable, _ = select.select(waiting, [end for end in waiting if waiting[end]], [], 0.05)
            for end in readable:
                with contextlib.suppress(BlockingIOError):
                    data = b"" if (data := os.read(end, 4096)) and self.unplugged else data
                    (self.to_board if end == self._near else self.from_board).extend(data)
                    if end == self._near:
                        waiting[self._far] += self._damage(data)
                    else:
                        waiting[self._near] += self._damage(self._with_kernel_line(data))
            for end in writable:
                with contextlib.suppress(BlockingIOError):
                    waiting[end] = waiting[end][os.write(end, waiting[end]) :]

    def print(self, text):
        """As the kernel or a bootloader would."""
        os.write(self._far_end, text)

    def type(self, text):
        os.write(self._far, text)

    @property
    def terminal_modes(self):
        return termios.tcgetattr(self._far_end)

    @property
    def traffic(self):
        return len(self.to_board) + len(self.from_board)

    @property
    def address(self):
        return f"serial://{self.device}"

    def flags(self):
        return ["--board", self.address, "--python", sys.executable]

    def close(self):
        self._closed = True
        self._thread.join()
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        for end in (self._near, self._near_end, self._far, self._far_end):
            os.close(end)
