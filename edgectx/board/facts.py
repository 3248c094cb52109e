"""What a board says about itself, asked with nothing but its shell."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from edgectx.board.links.link import quote
from edgectx.board.shell import Shell
from edgectx.core.sample_data import Json
from edgectx.util.errors import BoardError

BOOT_ID = "/proc/sys/kernel/random/boot_id"

# A machine-id that is mounted over is made anew at each boot, and would not name the board.
# /proc/mounts writes a space in a folder's name in octal. It lists /dev and /run before /, where an
# initramfs mounted them, so the longest mount point counts, and of equals the last.
# An overlay writes to its upper folder, which on a read-only root is often in RAM. A container can't see it.
_ASK = rf"""
say() {{ k=$1; shift; printf '%s\n' "$("$@" 2>/dev/null)" | sed "s/^/$k=/"; }}
say workdir pwd -P
say hostname uname -n
say kernel uname -srv
say machine uname -m
say os sed -n 's/^PRETTY_NAME=//p;s/^BUILD_ID=//p;s/^IMAGE_VERSION=//p' /etc/os-release
say l4t sed 1q /etc/nv_tegra_release
say model cat /proc/device-tree/model
say serial cat /proc/device-tree/serial-number
grep -qs ' /etc/machine-id ' /proc/mounts || say machine_id cat /etc/machine-id
! command -v getprop >/dev/null ||
for k in ro.build.fingerprint ro.product.model ro.serialno; do say $k getprop $k; done
say boot_id cat {BOOT_ID}
say uptime cut -d' ' -f1 /proc/uptime
say cpu_features sed -n '/^[Ff][el]a[tg]/{{s/.*: //p;q;}}' /proc/cpuinfo
for k in MemTotal MemAvailable SwapTotal; do say $k sed -n "s/^$k: *\([0-9]*\).*/\1/p" /proc/meminfo; done
say panics grep -ahs -e 'Kernel panic - ' /sys/fs/pstore/dmesg* /var/lib/systemd/pstore/dmesg*
mount_of() {{ longest= kind= flags=
[ ! -r /proc/mounts ] || while read -r _ dir type options _; do
case "$1/" in "${{dir%/}}"/*)
[ ${{#dir}} -lt ${{#longest}} ] || longest=$dir kind=$type flags=$options;; esac
done </proc/mounts; }}
mount_of "$(pwd -P | sed 's/\\/\\134/g;s/ /\\040/g')"
upper=${{flags#*,upperdir=}}; upper=${{upper%%,*}}
[ "$kind" != overlay ] || [ ! -d "$upper" ] || mount_of "$upper"
[ -z "$kind" ] || echo "filesystem=$kind"
"""


@dataclass(frozen=True)
class Facts:
    workdir: PurePosixPath
    identity: Json
    firmware: str
    boot_id: str
    filesystem: str
    cpu_features: str
    # The panics that the kernel has kept across reboots, where the board is set up for that.
    panic_record: str
    # How things stood at the start; it may differ when a run resumes.
    state: Json
    is_android: bool = False

    @property
    def last_panic(self) -> str | None:
        found = re.findall(r"Kernel panic - .*?(?= <\d>|$)", self.panic_record)
        return found[-1] if found else None

    @property
    def workdir_is_in_ram(self) -> bool:
        return self.filesystem in ("tmpfs", "devtmpfs", "ramfs", "rootfs")


def board_path(path: str) -> str:
    """Quoted for the board's shell, with ~ standing for the home folder there."""
    if path == "~" or path.startswith("~/"):
        return '"$HOME"' + (quote(path[1:]) if path[1:] else "")
    # In full, since a job runs in another folder.
    return quote(path) if path.startswith("/") else f'"$PWD"/{quote(path)}'


def free_bytes(shell: Shell, folder: PurePosixPath) -> int | None:
    # The columns are counted from the percentage: a device's or a mount's name may hold spaces.
    fields = shell.run(f"df -Pk {quote(folder)}").text.rpartition("\n")[2].split()
    percent = next((at for at, field in enumerate(fields) if field.endswith("%")), 0)
    return int(fields[percent - 1]) * 1024 if percent and fields[percent - 1].isdigit() else None


def _firmware(shell: Shell, command: str | None, said: dict[str, str]) -> str:
    if command is None:
        return said.get("ro.build.fingerprint") or "; ".join(
            filter(None, (said["os"].replace('"', ""), said["l4t"], said["kernel"]))
        )
    done = shell.run(command)
    if done.status or not done.text:
        reason = done.complaint if done.status else "it printed nothing"
        raise BoardError(f"firmware_command fails on {shell.name}: {reason}.", "Correct it in the profile.")
    return done.text


def _kib(text: str) -> int | None:
    return int(text) * 1024 if text.isdigit() else None


def _answers(lines: str) -> dict[str, str]:
    """An answer of several lines is joined into one."""
    parts: dict[str, list[str]] = {}
    for key, _, value in (line.partition("=") for line in lines.splitlines()):
        parts.setdefault(key, []).append(value)
    return {key: " ".join(values).strip() for key, values in parts.items()}


def ask_facts(shell: Shell, workdir: str, firmware_command: str | None) -> Facts:
    folder = board_path(workdir)
    lines = shell.output(f"mkdir -p {folder} && cd {folder} || exit{_ASK}", f"use the folder {workdir}")
    said = _answers(lines)
    if "SwapTotal" not in said:
        raise BoardError(
            f"{shell.name} does not run shell commands; it answered {lines[:80]!r}.",
            "Log in as a user with a POSIX shell and no forced command.",
        )
    return Facts(
        workdir=PurePosixPath(said["workdir"]),
        identity={
            "hostname": said["hostname"],
            "model": said.get("ro.product.model") or said["model"] or None,
            "machine": said["machine"],
            "serial": said.get("ro.serialno") or said["serial"] or said.get("machine_id") or None,
        },
        firmware=_firmware(shell, firmware_command, said),
        boot_id=said["boot_id"],
        filesystem=said.get("filesystem", "unknown"),
        cpu_features=said["cpu_features"],
        panic_record=said["panics"],
        state={
            "kernel": said["kernel"],
            "l4t": said["l4t"] or None,
            "uptime_s": float(said["uptime"]) if said["uptime"] else None,
            "memory_total_bytes": _kib(said["MemTotal"]),
            "memory_available_bytes": _kib(said["MemAvailable"]),
            "swap_total_bytes": _kib(said["SwapTotal"]),
        },
        is_android=bool(said.get("ro.build.fingerprint")),
    )


def find_python(shell: Shell, python: str) -> str:
    """The shell words that start Python: `python` is a path, or else a command with arguments."""
    word = board_path(python) if "/" in python else quote(python)
    if word.startswith('"$PWD"'):
        word = quote(shell.run(f"printf %s {word}").text)
    check = quote("import sys; print(sys.version_info >= (3, 9), sys.version.split()[0])")
    for command in dict.fromkeys((word, python)):
        done = shell.run(f"{command} -c {check}")
        recent, _, version = done.text.rpartition("\n")[2].partition(" ")
        if recent == "True":
            return command
        if recent == "False":
            raise BoardError(f"{shell.name} has Python {version}.", "Point --python at Python 3.9 or later.")
    raise BoardError(
        f"cannot run {python} on {shell.name}: {done.complaint}.",
        "Install Python 3.9 or later there, or point --python at it; then run `edgectx provision`.",
    )


def can_execute(shell: Shell, folder: PurePosixPath) -> bool:
    """Tried for real: noexec is only one of the ways to forbid it."""
    script = quote(folder / "edgectx-may-run")
    # It names no interpreter, since an older Android has no /bin/sh.
    trial = f"echo : >{script} || exit 0; chmod +x {script} && {script}; s=$?; rm -f {script}; exit $s"
    return shell.run(trial).status == 0
