"""Coverage-guided fuzzing of the two parsers that read a board's bytes.

Usage: .venv/bin/pip install atheris && .venv/bin/python scripts/fuzz.py frames|journal -max_total_time=600
"""

import sys

import atheris

with atheris.instrument_imports(include=["edgectx"]):
    from edgectx.agent import lines
    from edgectx.board.links.serial import frames, transcript

TAG = b"a1b2c3"
# The fuzzer can't guess a checksum, so it gets sound pages and their parts as words to play with.
WORDS = [b"<%s 1 0 .>" % TAG, b"<%s 00000000>" % TAG, b"[ 1.5] kernel\r\n", b"\x1b[0m", b"login: ", b"\r\n"]


def page(payload: bytes) -> bytes:
    return b"<%s 1 0 .>%s<%s %s>" % (TAG, payload, TAG, frames.digest("md5", b"1 0 .>" + payload))


def pieces(source: atheris.FuzzedDataProvider, stream: bytes) -> list[bytes]:
    size = source.ConsumeIntInRange(1, 300)
    return [stream[at : at + size] for at in range(0, len(stream), size)]


def fuzz_frames(data: bytes) -> None:
    """No page comes out that was not sent, and no junk keeps a later page from coming through."""
    source, stream, sent = atheris.FuzzedDataProvider(data), b"", {b"last"}
    for _ in range(source.ConsumeIntInRange(0, 12)):
        part, choice = source.ConsumeBytes(source.ConsumeIntInRange(0, 60)), source.ConsumeIntInRange(0, 3)
        whole, at = page(part), source.ConsumeIntInRange(0, 90)
        sent.add(part)
        stream += (part, source.PickValueInList(WORDS), whole, whole[:at] + part[:2] + whole[at + 1 :])[
            choice
        ]
    parser, console, pages = frames.Parser(TAG.decode()), transcript.Transcript("secret", lambda _: None), []
    for piece in pieces(source, stream + page(b"last")):
        for event in parser.feed(piece):
            if isinstance(event, frames.Page):
                pages.append(event.payload)
            else:
                console.add(event)
    assert console.prompt in (None, "login", "password", "bootloader")
    assert set(pages) <= sent
    assert pages[-1] == b"last"


def fuzz_journal(data: bytes) -> None:
    """The same messages come out however the bytes are cut up, and junk spoils only its own line."""
    source = atheris.FuzzedDataProvider(data)
    message = {"step": source.ConsumeUnicode(20), "event": "ended"}
    stream = source.ConsumeBytes(max(0, source.remaining_bytes() - 2)) + b"\n" + lines.encode(message)
    whole, decoder = lines.Decoder().feed(stream), lines.Decoder()
    assert repr([found for piece in pieces(source, stream) for found in decoder.feed(piece)]) == repr(whole)
    assert all(isinstance(found, dict) for found in whole)
    assert lines.encode(whole[-1]) == lines.encode(message)


if __name__ == "__main__":
    target = {"frames": fuzz_frames, "journal": fuzz_journal}[sys.argv.pop(1)]
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
