"""Real SSH servers on loopback. nss_wrapper gives them a user of their own, so the system's are untouched."""

import contextlib
import glob
import os
import subprocess
import sys
from pathlib import Path

import psutil

from tests.support.system import free_port, listening, missing, program, wait_until

USER, PASSWORD = "board", "correct horse'$ battery"


def make_key(path, kind="ed25519", passphrase=""):
    keygen = program("ssh-keygen", "openssh-client")
    subprocess.run([keygen, "-q", "-t", kind, "-N", passphrase, "-f", path], check=True)
    return path


class SshServer:
    """`kind` is openssh or dropbear. Neither offers SFTP."""

    def __init__(self, kind, folder, shell="/bin/sh", options=()):
        self.kind, self.folder, self._options = kind, folder, options
        self.home, self.port = folder / "home", free_port()
        (self.home / ".ssh").mkdir(parents=True, mode=0o700)
        self.key = make_key(folder / "id")
        self.authorize(self.key)
        self._environment = self._accounts(shell)
        self.new_host_key()

    def _accounts(self, shell):
        libraries = glob.glob("/usr/lib/*/libnss_wrapper.so") + glob.glob("/usr/lib*/libnss_wrapper.so")
        if not libraries:
            missing("nss_wrapper", "sudo apt-get install libnss-wrapper")
        hashing = [program("openssl", "openssl"), "passwd", "-6", "-stdin"]
        hashed = subprocess.check_output(hashing, input=PASSWORD, text=True).strip()
        (self.folder / "passwd").write_text(
            f"{USER}:{hashed}:{os.getuid()}:{os.getgid()}::{self.home}:{shell}\nsshd:*:65534:65534::/:/bin/false\n"
        )
        (self.folder / "group").write_text(f"{USER}:x:{os.getgid()}:\n")
        return {
            **{name: value for name, value in os.environ.items() if name == "OMP_WAIT_POLICY"},
            "LD_PRELOAD": libraries[0],
            "NSS_WRAPPER_PASSWD": str(self.folder / "passwd"),
            "NSS_WRAPPER_GROUP": str(self.folder / "group"),
        }

    def authorize(self, key):
        with (self.home / ".ssh/authorized_keys").open("a") as file:
            file.write(Path(f"{key}.pub").read_text())

    def new_host_key(self):
        """Like a board that has been flashed."""
        key = self.folder / "host_key"
        for old in self.folder.glob("host_key*"):
            old.unlink()
        if self.kind == "openssh":
            public = Path(f"{make_key(key)}.pub").read_text()
        else:
            making = [program("dropbearkey", "dropbear-bin"), "-t", "ed25519", "-f", key]
            said = subprocess.check_output(making, text=True, stderr=subprocess.DEVNULL)
            public = next(line for line in said.splitlines() if line.startswith("ssh-"))
        self.public_key = " ".join(public.split()[:2])

    @property
    def known_hosts_line(self):
        return f"[127.0.0.1]:{self.port} {self.public_key}\n"

    @property
    def address(self):
        return f"ssh://{USER}@127.0.0.1:{self.port}"

    def flags(self, port=None):
        address = f"ssh://{USER}@127.0.0.1:{port or self.port}"
        return ["--board", address, "--identity", self.key, "--host-key", "any", "--python", sys.executable]

    def _command(self):
        key, listen = self.folder / "host_key", f"127.0.0.1:{self.port}"
        if self.kind == "dropbear":
            return [
                program("dropbear", "dropbear-bin"),
                "-FEe",
                "-r",
                key,
                "-p",
                listen,
                "-P",
                self.folder / "pid",
            ]
        if os.geteuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)
        options = [
            f"ListenAddress={listen}",
            "PidFile=none",
            "UsePAM=no",
            "StrictModes=no",
            "PermitRootLogin=yes",
        ]
        options += [f"SetEnv={name}={value}" for name, value in self._environment.items() if "OMP" in name]
        sshd = [program("sshd", "openssh-server"), "-De", "-f", os.devnull, "-h", key]
        return sshd + [f"-o{option}" for option in (*options, *self._options)]

    def start(self):
        with (self.folder / "log").open("ab") as log:
            self._process = subprocess.Popen(self._command(), env=self._environment, stderr=log)
        wait_until(lambda: listening(self.port), 20)
        return self

    def stop(self):
        """Cuts the open connections too."""
        with contextlib.suppress(psutil.NoSuchProcess):
            # Or a client that is cut off could get in again before the server is gone.
            (listener := psutil.Process(self._process.pid)).suspend()
            for process in listener.children(recursive=True):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
        self._process.kill()
        self._process.wait()
