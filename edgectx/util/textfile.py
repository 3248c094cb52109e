"""Users' files: the one place that turns them into text, however they were saved, and that writes them."""

import errno
import math
import re
import secrets
import shutil
import tempfile
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from edgectx.util.errors import InputError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MAX_TEXT_BYTES = 64 * 2**20
LFS_POINTER = b"version https://git-lfs"
# PDF; Word and Excel, new and old; TextEdit's and WordPad's rich text.
_DOCUMENTS = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")

_ENCODINGS = {"utf_8": "UTF-8", "utf_32": "UTF-32", "gb18030": "GB18030", "cp1252": "Windows-1252"}
_ENCODINGS |= dict.fromkeys(("utf_16", "utf_16_le", "utf_16_be"), "UTF-16")
# charset-normalizer rates a reading by its "chaos": about 0 for plain text, and above 1 for nonsense.
_MAX_CHAOS = 0.5
_ALIKE_WITHIN_CHAOS = 0.1
_SAVE_AS_UTF8 = 'Save it as UTF-8: "CSV UTF-8" in Excel, or the encoding in an editor\'s Save As.'
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def _ambiguous(path: Path, readings: "Sequence[CharsetMatch]") -> InputError:
    one, other = map(str, readings)
    start = next((at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), 0)
    line = one.count("\n", 0, start) + 1
    # Only a few characters are shown: the line may hold a secret.
    both = [f"{str(each)[start : start + 3]!r} in {_ENCODINGS[each.encoding]}" for each in readings]
    return InputError(
        f"{path}: its encoding is ambiguous. Line {line} has {' or '.join(both)}.", _SAVE_AS_UTF8
    )


def _decode(raw: bytes, path: Path) -> str:
    import charset_normalizer

    # With no threshold every valid reading comes back, also of text that is mostly signs and digits.
    readings = charset_normalizer.from_bytes(
        raw, cp_isolation=list(_ENCODINGS), threshold=math.inf, preemptive_behaviour=False
    )
    for reading in readings:
        # UTF-16 is often valid UTF-8 too, but then it holds NULs.
        if reading.bom or ("utf_8" in reading.could_be_from_charset and b"\0" not in raw):
            return str(reading)
    ranked = sorted(readings, key=lambda reading: reading.chaos)
    if not ranked or ranked[0].chaos >= _MAX_CHAOS:
        line = raw.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise InputError(
            f"{path} is not a text file: line {line} is not text in UTF-8, UTF-16, GB18030 or Windows-1252.",
            _SAVE_AS_UTF8,
        )
    if len(ranked) > 1 and ranked[1].chaos - ranked[0].chaos < _ALIKE_WITHIN_CHAOS:
        raise _ambiguous(path, ranked[:2])
    return str(ranked[0])


def refuse_lfs_pointer(path: Path, head: bytes) -> None:
    if head.startswith(LFS_POINTER):
        raise InputError(f"{path} is a Git LFS pointer, not the file itself.", "Run `git lfs pull` there.")


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """The file's text, with no byte-order mark and with plain line ends."""
    try:
        with path.open("rb") as file:
            raw = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.", "Check the path.") from error
    if len(raw) > max_bytes:
        raise InputError(f"{path} is larger than {max_bytes >> 20} MiB.", "Give a part of it.")
    refuse_lfs_pointer(path, raw)
    if raw.startswith(_DOCUMENTS):
        raise InputError(f"{path} is not a text file.", "Save it as plain UTF-8 text.")
    text = _decode(raw, path).replace("\r\n", "\n").replace("\r", "\n")
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise InputError(
            f"{path} is not a text file: line {line} holds the control character {ord(control[0]):#04x}.",
            "Save it as plain UTF-8 text.",
        )
    return text


def as_typed(text: str) -> str:
    """Without the differences that can't be seen: accents apart from their letters, no-break spaces."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _cannot_write(path: Path, error: OSError) -> InputError:
    return InputError(f"cannot write {path}: {error.strerror}.", "Choose another place.")


def _replace(target: Path, content: bytes) -> None:
    # Each writer has a name of its own, so that two at once can't mix their bytes.
    partial = target.with_name(f".edgectx-{secrets.token_hex(8)}.part")
    try:
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            file.write(content)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_file(path: Path, content: bytes) -> None:
    """Writes all or nothing, since the file may be the only copy of a baseline. It keeps the file's mode."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():
            path.write_bytes(content)
            return
        _replace(path.resolve(), content)
    except OSError as error:
        raise _cannot_write(path, error) from error


def require_writable(path: Path) -> None:
    """Before long work whose result goes there. It leaves the file as it is."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, "it is a folder")
        if path.is_file() or not path.exists():
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise _cannot_write(path, error) from error
