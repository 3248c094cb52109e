"""Reads ~/.ssh/config as OpenSSH does. paramiko's reader refuses or misreads much that OpenSSH takes."""

import glob
import os
import re
import socket
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from edgectx.util.host import user_name

MAX_NESTED = 16
_DIRECTIVE = re.compile(r"""\s*"?(\w+)"?(?:\s*=\s*|\s+)(.*?)\s*""")
_QUOTED = r""""(?:\\"|[^"])*"|'[^']*'"""
_WORD = re.compile(rf"""#.*|((?:{_QUOTED}|\\[ "']|\S)+)""")
_CONDITION = re.compile(
    rf"""#.*|(!?)(?:(all|canonical|final)\b|(\w+)[\s=]*((?:{_QUOTED}|\S)*))""", re.IGNORECASE
)


def words(text: str) -> list[str]:
    """Without quotes or a comment. Not by shlex, which would eat the backslashes of a Windows path."""

    def bare(part: re.Match[str]) -> str:
        return part[1] or part[0][1:-1].replace('\\"', '"')

    return [re.sub(rf"""\\([ "'])|{_QUOTED}""", bare, word) for word in _WORD.findall(text) if word]


def _matches(name: str, patterns: list[str]) -> bool:
    def fits(pattern: str) -> bool:
        return bool(re.fullmatch(re.escape(pattern).replace(r"\*", ".*").replace(r"\?", "."), name))

    return any(map(fits, patterns)) and not any(fits(each[1:]) for each in patterns if each.startswith("!"))


@dataclass
class HostConfig:
    """The settings for one host. The first value that is found for a keyword holds."""

    alias: str
    # By keyword in lower case, the rest of its line.
    lines: dict[str, str]
    identity_files: list[str] = field(default_factory=list)
    # The second reading, which `Match final` and CanonicalizeHostname ask for, goes by this name.
    _final_name: str | None = None
    _wants_final: bool = False

    def get(self, keyword: str, default: str = "") -> str:
        return next(iter(words(self.lines.get(keyword, ""))), default)

    @property
    def host(self) -> str:
        return self._final_name or self.get("hostname", "%h").replace("%h", self.alias).replace("%%", "%")

    @property
    def port(self) -> int:
        port = self.get("port", "22")
        return int(port) if port.isdigit() else socket.getservbyname(port)

    @property
    def user(self) -> str:
        return self.get("user") or user_name()

    def expanded(self, text: str) -> str:
        here = socket.gethostname()
        tokens = {"%": "%", "d": Path.home(), "h": self.host, "n": self.alias, "p": self.port, "r": self.user}
        tokens |= {"u": user_name(), "l": here, "L": here.partition(".")[0]}
        tokens |= {"k": self.get("hostkeyalias", self.alias)}
        return re.sub("%(.)", lambda token: str(tokens.get(token[1], token[0])), text)

    def path(self, name: str) -> Path:
        filled = re.sub(r"\$\{(\w+)\}", lambda variable: os.environ.get(variable[1], variable[0]), name)
        return Path(os.path.expanduser(self.expanded(filled)))

    def _holds(self, condition: str, argument: str) -> bool | None:
        """None for a condition that is not known here."""
        if condition == "exec":
            null = subprocess.DEVNULL
            return not subprocess.call(self.expanded(argument), shell=True, stdin=null, stdout=null)
        if condition in ("host", "originalhost"):
            name = self.host if condition == "host" else self.alias
            return _matches(name.lower(), argument.lower().split(","))
        if condition in ("user", "localuser"):
            return _matches(self.user if condition == "user" else user_name(), argument.split(","))
        is_final = self._final_name is not None
        return {"all": True, "canonical": is_final, "final": is_final}.get(condition)

    def _is_met(self, conditions: str) -> bool:
        met = True
        for sign, alone, named, argument in _CONDITION.findall(conditions):
            if condition := (alone or named).lower():
                self._wants_final |= condition == "final"
                met = met and self._holds(condition, "".join(words(argument))) is (not sign)
        return met

    def _read(self, path: Path, depth: int = 0) -> None:
        if depth > MAX_NESTED:
            raise ValueError(f"{path} includes itself")
        applies = True
        for keyword, rest in _directives(path):
            if keyword == "host":
                applies = _matches(self._final_name or self.alias, words(rest))
            elif keyword == "match":
                applies = self._is_met(rest)
            elif applies and keyword == "include":
                for pattern in words(rest):
                    for name in sorted(glob.glob(str(Path.home() / ".ssh" / os.path.expanduser(pattern)))):
                        self._read(Path(name), depth + 1)
            elif applies and keyword == "identityfile":
                self.identity_files += [name for name in words(rest) if name not in self.identity_files]
            # Of the two ways through another host, the first that is named holds.
            elif applies and not (keyword == "proxyjump" and "proxycommand" in self.lines):
                self.lines.setdefault(keyword, rest)

    def _canonical_name(self) -> str:
        few_dots = self.host.count(".") <= int(self.get("canonicalizemaxdots", "1"))
        for domain in words(self.lines.get("canonicaldomains", "")) if few_dots else ():
            try:
                socket.getaddrinfo(f"{self.host}.{domain}", None)
            except (OSError, UnicodeError):
                continue
            return f"{self.host}.{domain}"
        return self.host

    def read(self, path: Path) -> None:
        self._read(path)
        canonicalizes = self.get("canonicalizehostname").lower() in ("yes", "true", "always")
        if canonicalizes or self._wants_final:
            self._final_name = self._canonical_name() if canonicalizes else self.host
            self._read(path)


def _directives(path: Path) -> Iterator[tuple[str, str]]:
    """An Include's pattern may also find a folder, or a link that leads nowhere."""
    for line in path.read_text("utf-8-sig", "replace").splitlines() if path.is_file() else ():
        if match := _DIRECTIVE.fullmatch(line):
            yield match[1].lower(), match[2]
