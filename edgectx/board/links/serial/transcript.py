"""What the console has printed, apart from edgectx's own frames."""

import re
from collections.abc import Callable

from edgectx.board.links.serial.frames import without_noise

_PANIC = re.compile(rb"Kernel panic - not syncing: [^\r\n]*(?=[\r\n])")
# Passing for a login prompt takes a host's name before it, or nothing: "Last login:" does not.
_PROMPTS = {
    "login": re.compile(rb"(?<!last )(login|username): ?$", re.IGNORECASE),
    "password": re.compile(rb"password: ?$", re.IGNORECASE),
    "bootloader": re.compile(rb"(^|\n)(=>|U-Boot>) $"),
}
_REBOOTING = re.compile(rb"Kernel panic - |reboot: Restarting|Booting Linux on|U-Boot (SPL )?20\d\d|autoboot")
_OWN_TYPING = re.compile(rb"edgectx'*-(shell|typed)|_edgectx|(\\\d{3}.*){4}")
_UNFINISHED_KERNEL_LINE = re.compile(rb"\[[ \d.]*(\][^\n]*)?\Z")
_KEPT_BYTES = 8192


class Transcript:
    def __init__(self, password: str | None, log: Callable[[bytes], None]) -> None:
        self._secret = password.encode() if password else None
        self._unlogged = b""
        self.recent = b""
        self.panic: str | None = None
        self._log = log

    def add(self, text: bytes) -> None:
        self.recent = (self.recent + text)[-_KEPT_BYTES:]
        *lines, self._unlogged = (self._unlogged + text).split(b"\n")
        self._unlogged = self._unlogged[-_KEPT_BYTES:]
        for line in lines:
            if panic := _PANIC.search(line + b"\n"):
                self.panic = panic[0].decode(errors="replace")
            # A console that should not have echoed the password may have, and not even faithfully.
            line = re.sub(rb"(?i)(password: ?).+", rb"\1", line.replace(b"\r", b""))
            if line.strip() and not _OWN_TYPING.search(line):
                self._log((line.replace(self._secret, b"***") if self._secret else line) + b"\n")

    def forget(self) -> None:
        self.recent = b""

    def shows(self, mark: bytes) -> bool:
        return mark in without_noise(self.recent)

    @property
    def spoken(self) -> bytes:
        """By anything but the kernel, whose last line may still be on its way."""
        return _UNFINISHED_KERNEL_LINE.sub(b"", without_noise(self.recent))

    @property
    def answered(self) -> bool:
        return bool(self.spoken) or self.rebooting

    @property
    def prompt(self) -> str | None:
        """What the console is waiting for, if not a command."""
        text = without_noise(self.recent)
        return next((name for name, pattern in _PROMPTS.items() if pattern.search(text)), None)

    @property
    def rebooting(self) -> bool:
        return bool(_REBOOTING.search(self.recent))
