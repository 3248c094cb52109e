"""Asks an OpenAI-style endpoint. The key goes to that address alone, and into no message."""

import json
import os
import time
from typing import Any
from urllib.parse import urlsplit

import httpx2

from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError

KEY_VARIABLE = "EDGECTX_JUDGE_API_KEY"
_TIMEOUT_S, _LISTING_TIMEOUT_S = 180, 10
_WAITS_S = (0.5, 4.0)
_LONGEST_WAIT_S = 30
# After this many failures in a row it is left alone a while, or a dead judge would hold a board for hours.
_MAX_FAILURES, _REST_S = 3, 60
_LONGEST_REPLY = 2**22


class JudgeError(Exception):
    """Leaves one case unscored."""

    def __init__(self, reason: str, status: int | None = None, wait_s: float = 0) -> None:
        super().__init__(reason)
        self.status, self.wait_s = status, wait_s


def _refused(response: httpx2.Response) -> JudgeError:
    """Its own words are left out: some servers quote the key back."""
    status, wait = response.status_code, response.headers.get("Retry-After", "")
    hints = {400: "--judge-model", 401: KEY_VARIABLE, 403: KEY_VARIABLE, 404: "the address and --judge-model"}
    reason = f"HTTP {status}" + (f"; check {hints[status]}" if status in hints else "")
    return JudgeError(reason, status, int(wait) if wait.isdecimal() else 0)


def _base(url: str) -> str:
    try:
        parts = urlsplit(url)
        sound = bool(parts.hostname) and parts.port != 0 and url.isascii() and " " not in url
    except ValueError:
        sound = False
    if not sound:
        raise InputError("--judge: that is not an address.", "Write it as http://HOST:PORT/v1.")
    if "@" in parts.netloc or parts.query:
        raise InputError(
            "--judge: the address is recorded with the grades, so it may hold no password and no query.",
            f"Put the key in {KEY_VARIABLE}.",
        )
    path = parts.path.rstrip("/").removesuffix("/chat/completions") if parts.path.strip("/") else "/v1"
    return f"{parts.scheme}://{parts.netloc}{path}"


class Chat:
    def __init__(self, url: str, model: str | None) -> None:
        self.url = _base(url)
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds characters that no key has.", "Set it again.")
        is_local = urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")
        headers = {"User-Agent": "edgectx"} | ({"Authorization": f"Bearer {self._key}"} if self._key else {})
        # It follows no redirect, which would take the key elsewhere; and a local judge goes through no proxy.
        self._http = httpx2.Client(headers=headers, trust_env=not is_local)
        self._settings: Json = {"temperature": 0}
        self._failures, self._last_failure, self._failed_at = 0, "", 0.0
        self.model = model or self._only_model()

    def _call(self, path: str, body: Json | None, timeout_s: float) -> Any:
        content, headers = json.dumps(body) if body else None, {"Content-Type": "application/json"}
        request = ("POST" if body else "GET", self.url + path)
        try:
            with self._http.stream(*request, content=content, headers=headers, timeout=timeout_s) as response:
                if not response.is_success:
                    raise _refused(response)
                return json.loads(next(response.iter_bytes(_LONGEST_REPLY), b""))
        except httpx2.HTTPError as error:
            raise JudgeError(f"no reply ({type(error).__name__})") from None
        except (ValueError, RecursionError):
            raise JudgeError("its reply is not JSON", 200) from None

    def _only_model(self) -> str | None:
        try:
            names = sorted(
                str(each["id"]) for each in self._call("/models", None, _LISTING_TIMEOUT_S)["data"]
            )
        except (JudgeError, KeyError, TypeError):
            return None
        if len(names) > 1:
            raise InputError(
                f"{self.url} serves {len(names)} models.", f"Give --judge-model: {', '.join(names[:8])}."
            )
        return names[0] if names else None

    def _post(self, body: Json) -> Any:
        for wait_s in _WAITS_S:
            try:
                return self._call("/chat/completions", body | self._settings, _TIMEOUT_S)
            except JudgeError as error:
                if error.status == 400 and self._settings:
                    # Some reasoning models take no temperature.
                    reply = self._call("/chat/completions", body, _TIMEOUT_S)
                    self._settings = {}
                    return reply
                if error.status not in (408, 429, 500, 502, 503, 504):
                    raise
                time.sleep(min(max(wait_s, error.wait_s), _LONGEST_WAIT_S))
        return self._call("/chat/completions", body | self._settings, _TIMEOUT_S)

    def ask(self, system: str, user: str) -> str:
        if self._failures >= _MAX_FAILURES and time.monotonic() - self._failed_at < _REST_S:
            raise JudgeError(self._last_failure)
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        try:
            reply = self._post({"messages": messages} | ({"model": self.model} if self.model else {}))
        except JudgeError as error:
            # A 400 may be this one answer's length.
            self._failures += error.status != 400
            self._last_failure, self._failed_at = str(error), time.monotonic()
            raise
        self._failures = 0
        match reply:
            case {"choices": [{"message": {"content": str(content)}}, *_]}:
                return content.replace(self._key, "***") if len(self._key) >= 8 else content
        raise JudgeError("its reply holds no message")
