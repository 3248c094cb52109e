"""Boots the board. Its disk is a snapshot, so every start is a freshly flashed board."""

import re
import socket
import subprocess
from pathlib import Path

from scripts.emulated_board.image import PASSWORD, image

PASSWORD_ENV = "EMULATED_BOARD_PASSWORD"
_RAM_BASE = 0x4000_0000


class Guest:
    def __init__(self, folder: Path, memory_mib: int = 256, with_engine: bool = True) -> None:
        files = image(with_engine)
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.ssh_port = listener.getsockname()[1]
        kernel = (
            f"console=ttyAMA0 panic=1 mem={memory_mib}M ramoops_address={_RAM_BASE + (memory_mib << 20):#x}"
        )
        command = [
            *("qemu-system-aarch64", "-M", "virt", "-cpu", "cortex-a72", "-m", str(memory_mib + 2)),
            *("-kernel", files / "vmlinuz", "-initrd", files / "initrd", "-append", kernel),
            *("-drive", f"file={files / 'disk'},format=raw,if=none,id=disk,snapshot=on"),
            *("-device", "virtio-blk-device,drive=disk", "-device", "virtio-net-device,netdev=net"),
            *("-netdev", f"user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:{self.ssh_port}-:22"),
            *("-display", "none", "-serial", "pty", "-monitor", f"unix:{folder / 'monitor'},server,nowait"),
        ]
        self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
        said = self.process.stdout.readline()
        if not (console := re.search(r"/dev/\S+", said)):
            raise RuntimeError(f"QEMU did not start: {said}")
        self.console, self.password = console[0], PASSWORD
        self.profiles = {
            link: self._write_profile(folder, link, address)
            for link, address in (
                ("ssh", f"ssh://127.0.0.1:{self.ssh_port}"),
                ("serial", f"serial://{self.console}"),
            )
        }

    def _write_profile(self, folder: Path, link: str, address: str) -> Path:
        reset = f"import socket, time; s = socket.socket(socket.AF_UNIX); s.connect('{folder / 'monitor'}'); "
        reset += "s.send(b'system_reset' + bytes([10])); time.sleep(1)"
        (path := folder / f"{link}.toml").write_text(
            f'address = "{address}"\nuser = "root"\npassword_env = "{PASSWORD_ENV}"\nhost_key = "any"\n\n'
            f"[hooks]\npower_cycle = '''python3 -c \"{reset}\"'''\n"
        )
        return path

    def stop(self) -> None:
        self.process.kill()
        self.process.communicate()
