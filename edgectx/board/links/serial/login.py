"""From a console in any state to a running receiver. It needs to know no shell's prompt."""

import itertools
import time
from collections.abc import Callable
from pathlib import Path

from edgectx.board.links.serial.frames import (
    DIGESTS,
    SHELL_MARK,
    Dialect,
    Page,
    Parser,
    digest,
    escape,
    without_noise,
)
from edgectx.board.links.serial.port import Port
from edgectx.board.links.serial.transcript import Transcript
from edgectx.util.errors import BoardError, LinkLostError

_PATIENCE_S = 30
_ANSWER_S = 1.5
# `login` and a first shell can be slow, and a refusal is delayed on purpose.
_LOGIN_ANSWER_S = 8
# A key pressed during a bootloader's countdown stops the boot, and the countdown prints every second.
_BOOT_SILENCE_S = 4
# Ctrl-C would break off the scripts that run after a login.
_SLOW_PROFILE_S = 15
# Noise can spoil a right password too.
_LOGIN_TRIES = 3
# BusyBox's line editor cuts at 1024 characters, without a word.
_TYPED_AT_ONCE = 400
# XON and Ctrl-C: for a console that is stopped, in an open quote, or in a program.
_UNSTICK = b"\x11\x03"
_TYPED = b"edgectx-typed"


def _receiver() -> bytes:
    lines = (line.strip() for line in (Path(__file__).parent / "receiver.sh").read_text("ascii").splitlines())
    return "\n".join(line for line in lines if not line.startswith("#")).encode()


def _bootstrap(tag: str) -> list[bytes]:
    """Lines that put the receiver in a variable, and run it if it has arrived whole."""
    escaped = escape(_receiver())
    pieces = [escaped[at : at + _TYPED_AT_ONCE] for at in range(0, len(escaped), _TYPED_AT_ONCE)]
    typed = b";echo edgectx''-typed"
    lines = [
        b" _edgectx=%s'%s'%s" % (b"$_edgectx" if n else b"", piece, typed) for n, piece in enumerate(pieces)
    ]
    sums = b"|".join(digest(name, escaped) + b"*" for name in DIGESTS)
    check = b'case $(printf %s "$_edgectx"|{ md5sum||sha1sum||sha256sum;} 2>/dev/null) in '
    launch = (
        b') sh -c "$(printf "$_edgectx")" sh %s 2>/dev/null;;"") echo edgectx\'\'-nosum;;esac' % tag.encode()
    )
    return [*lines, b" " + check + sums + launch + b";unset _edgectx;echo edgectx''-shell"]


class Login:
    def __init__(self, port: Port, transcript: Transcript, user: str | None, password: str | None) -> None:
        self._port, self._transcript, self._user, self._password = port, transcript, user, password
        self.logged_in = False
        self._tries, self._gentle_until = 0, 0.0

    @property
    def _unstick(self) -> bytes:
        return _UNSTICK if time.monotonic() > self._gentle_until else b"\n"

    def _wait(self, done: Callable[[], object], timeout_s: float) -> bool:
        give_up = time.monotonic() + timeout_s
        while not done():
            if time.monotonic() > give_up:
                return False
            self._transcript.add(self._port.read())
        return True

    def _type(self, line: bytes, mark: bytes, timeout_s: float = _ANSWER_S) -> bool:
        """Waits for the mark, or for a prompt that shows there is no shell."""
        transcript = self._transcript
        transcript.forget()
        self._port.write(line)
        timeout_s += 2 * len(line) / self._port.bytes_per_s
        self._wait(lambda: transcript.shows(mark) or transcript.prompt or transcript.rebooting, timeout_s)
        return transcript.shows(mark)

    def _settle(self, silence_s: float, give_up: float) -> None:
        """Listens until the console is silent or asks for a login. The kernel counts only while booting."""
        transcript, heard = self._transcript, time.monotonic()
        while time.monotonic() < min(give_up, heard + (0.3 if transcript.prompt else silence_s)):
            spoken = transcript.spoken
            transcript.add(text := self._port.read())
            if text and (transcript.spoken != spoken or (transcript.rebooting and not transcript.prompt)):
                heard = time.monotonic()

    def _log_in(self, give_up: float) -> None:
        user = self._user or "root"
        if self._tries == _LOGIN_TRIES:
            self._tries = 0
            raise BoardError(
                f"the console on {self._port.name} refused the login as {user}.",
                "Give the right --user and --password-env, and check that the password has not expired.",
            )
        self._tries += 1
        self._transcript.forget()
        self._port.write(user.encode() + b"\n")
        # With no password to give, the first sign of a shell is its prompt on a new line.
        self._wait(lambda: self._transcript.spoken.partition(b"\n")[2].strip(), _LOGIN_ANSWER_S)
        self._settle(0.5, give_up)
        if self._transcript.prompt == "password":
            self._transcript.forget()
            self._port.write((self._password or "").encode() + b"\n")
            # Whatever comes before the next line end could be the password's echo.
            heard, until = b"", time.monotonic() + _LOGIN_ANSWER_S
            while not without_noise(heard).partition(b"\n")[2].strip() and time.monotonic() < until:
                heard += self._port.read()
            self._transcript.add(b"\n" + heard.partition(b"\n")[2])
            self._settle(0.3, give_up)
        self.logged_in = True
        self._gentle_until = time.monotonic() + _SLOW_PROFILE_S

    def _rouse(self, give_up: float) -> None:
        """Presses a key or two, ever more rarely, until something answers.

        A board that isn't up yet gets only a few bytes: more can wedge its UART before the driver starts.
        """
        transcript, wait_s = self._transcript, _ANSWER_S
        # Ctrl-U first, or the line end would run whatever someone left half typed.
        for keys in itertools.cycle((b"\x15\n", self._unstick)):
            transcript.forget()
            self._port.write(keys)
            if self._wait(lambda: transcript.answered, min(wait_s, give_up - time.monotonic())):
                self._settle(0.1, min(give_up, time.monotonic() + 1))
            if transcript.answered or time.monotonic() > give_up:
                return
            wait_s *= 2

    def _reach_a_shell(self, give_up: float) -> bool:
        transcript, unanswered = self._transcript, 0
        while time.monotonic() < give_up:
            if transcript.rebooting:
                self._settle(_BOOT_SILENCE_S, give_up)
            if transcript.prompt == "login":
                self._log_in(give_up)
            elif transcript.prompt:
                # Nobody knows whose password is being asked for, so it is not given.
                self._type(
                    b"boot\n" if transcript.prompt == "bootloader" else b"\n", b"login:", _LOGIN_ANSWER_S
                )
            else:
                self._rouse(give_up)
                if transcript.prompt or transcript.rebooting or not transcript.answered:
                    continue
                # This ends a receiver that another host left behind, and a shell answers it.
                if self._type(Dialect(DIGESTS[unanswered % len(DIGESTS)], True).request(0, "q"), SHELL_MARK):
                    self._tries = 0
                    return True
                if unanswered and not (transcript.prompt or transcript.rebooting):
                    self._port.write(self._unstick)
                unanswered += 1
        return False

    def _start_receiver(self, parser: Parser, tag: str) -> Page | None:
        *pieces, launch = _bootstrap(tag)
        if not all(self._type(piece + b"\n", _TYPED) for piece in pieces):
            self._port.write(b"\x03")
            return None
        self._transcript.forget()
        self._port.write(launch + b"\n")
        give_up = time.monotonic() + _LOGIN_ANSWER_S
        while time.monotonic() < give_up and not self._transcript.shows(SHELL_MARK):
            for event in parser.feed(self._port.read()):
                if isinstance(event, Page):
                    return event
                self._transcript.add(event)
        if self._transcript.shows(b"edgectx-nosum"):
            raise BoardError(
                "the board has no md5sum, sha1sum or sha256sum, so nothing on its console can be checked.",
                "Add one to the image, or use SSH.",
            )
        return None

    def connect(self, parser: Parser, tag: str) -> Dialect:
        give_up = time.monotonic() + _PATIENCE_S
        self._settle(0.05, time.monotonic() + 1)
        while self._reach_a_shell(give_up):
            if hello := self._start_receiver(parser, tag):
                self._transcript.forget()
                return Dialect(hello.digest, hello.payload == b"base64")
        raise LinkLostError(
            f"no shell answers on {self._port.name}.",
            "Check that the board is on, the cable and the baud rate.",
        )

    def leave(self, dialect: Dialect) -> None:
        """Ends the receiver, and logs out if edgectx logged in."""
        at_shell = any(self._type(b"\n" + dialect.request(0, "q"), SHELL_MARK) for _ in range(3))
        if at_shell and self.logged_in:
            self._type(b"exit\n", b"login:", 0.3)
        self.logged_in = False
