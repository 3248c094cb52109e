"""Users' files: the one place that turns them into text, however they were saved, and that writes them."""

import codecs
import errno
import re
import tempfile
import unicodedata
from pathlib import Path

from edgectx.errors import InputError

MAX_TEXT_BYTES = 64 * 2**20
LFS_POINTER = b"version https://git-lfs"
# PDF; Word and Excel, new and old; TextEdit's and WordPad's rich text.
_DOCUMENTS = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_PAUSE = re.compile("[ \r\n,.，。]")
_WESTERN_WORD = re.compile(rb"[A-Za-z][\x80-\xff]|[\x80-\xff][A-Za-z ]")
_HIGH_BYTE = re.compile(rb"[\x80-\xff]")


def _is_utf8(head: bytes) -> bool:
    return "\ufffd" not in head.decode(errors="replace")[:-1]


def _likely_encodings(raw: bytes) -> list[str]:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return [encoding]
    head = raw[:65536]
    # A stray NUL among many lines of another encoding must not turn them all into UTF-16's nonsense.
    if 2 * head.count(0) > head.count(b"\n") and (4 * head.count(0) > len(head) or not _is_utf8(head)):
        # Not by where the NULs stand: the commonest Chinese character, 一, has its own on the other side.
        return [
            max(
                ("utf-16-le", "utf-16-be"),
                key=lambda order: len(_PAUSE.findall(head.decode(order, "ignore"))),
            )
        ]
    # Western text often decodes as GB18030 too. Its high bytes stand alone among letters; Chinese runs on.
    western = len(_WESTERN_WORD.findall(head)) > 0.6 * len(_HIGH_BYTE.findall(head))
    return ["utf-8", "cp1252" if western else "gb18030"]


def _decode(raw: bytes, path: Path) -> str:
    first_fault = None
    for encoding in _likely_encodings(raw):
        try:
            return raw.decode(encoding)
        except UnicodeDecodeError as fault:
            first_fault = first_fault or fault
            # Much valid UTF-8 around the fault means damage, which another encoding would turn to nonsense.
            if encoding == "utf-8" and _is_damaged_utf8(raw):
                break
    line = raw.count(b"\n", 0, first_fault.start if first_fault else 0) + 1
    raise InputError(
        f"{path}, line {line}: not text in UTF-8, UTF-16, GB18030 or Windows-1252.",
        "Save it as plain UTF-8 text.",
    )


def _is_damaged_utf8(raw: bytes) -> bool:
    text = raw.decode("utf-8", errors="replace")
    broken = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", errors="ignore")) - broken
    return sound > 2 * broken


def refuse_lfs_pointer(path: Path, head: bytes) -> None:
    if head.startswith(LFS_POINTER):
        raise InputError(f"{path} is a Git LFS pointer, not the file itself.", "Run `git lfs pull` there.")


def read_text(path: Path, most_bytes: int = MAX_TEXT_BYTES) -> str:
    """The file's text, with no byte-order mark and with plain line ends."""
    try:
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.", "Check the path.") from error
    if len(raw) > most_bytes:
        raise InputError(f"{path} is larger than {most_bytes >> 20} MiB.", "Give a part of it.")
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


def write_file(path: Path, content: bytes) -> None:
    """Whole or not at all: the file may be the only copy of a baseline."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():
            path.write_bytes(content)
            return
        target = path.resolve()
        (partial := target.with_name(target.name + ".part")).write_bytes(content)
        partial.replace(target)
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
