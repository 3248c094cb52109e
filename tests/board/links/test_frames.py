import re

from hypothesis import given
from hypothesis import strategies as st

from edgectx.board.links.serial.frames import Dialect, Page, Parser, digest, escape

TAG = "a1b2c3"
PAYLOADS = st.text("ABCdef0123+/=\n", max_size=200).map(str.encode)
KERNEL_LINE = b"[  123.456789] mmc0: timeout waiting for <hardware> interrupt\r\n"


def page(number, payload):
    """As the receiver says it, and a terminal passes it on."""
    head = b"%d 0 ." % number
    frame = b"<%s %s>%s<%s %s>\n" % (
        TAG.encode(),
        head,
        payload,
        TAG.encode(),
        digest("md5", head + b">" + payload),
    )
    return frame.replace(b"\n", b"\r\n")


def parse(stream, piece=10**6):
    parser = Parser(TAG)
    events = [event for at in range(0, len(stream), piece) for event in parser.feed(stream[at : at + piece])]
    text = b"".join(event for event in events if isinstance(event, bytes)) + parser.flush()
    return [(event.number, event.payload) for event in events if isinstance(event, Page)], text


@given(
    st.lists(st.tuples(st.binary(max_size=50), st.binary(max_size=200).filter(lambda raw: b"\r" not in raw))),
    st.integers(1, 99),
)
def test_pages_come_through_in_any_pieces_between_any_junk(parts, piece):
    stream = b"".join(junk + page(number, payload) for number, (junk, payload) in enumerate(parts))
    pages, text = parse(stream, piece)
    assert pages == [(number, payload) for number, (_, payload) in enumerate(parts)]
    assert text == b"".join(junk + b"\r\n" for junk, _ in parts)


@given(PAYLOADS, st.data(), st.sampled_from([KERNEL_LINE, b"\x1b[?2004h", b"\x1b[1;32m"]))
def test_a_kernel_message_or_an_escape_inside_a_page_is_taken_out(payload, data, noise):
    whole = page(1, payload)
    at = data.draw(st.integers(0, whole.rindex(b"<")))
    pages, text = parse(whole[:at] + noise + whole[at:])
    assert pages == [(1, payload)]
    assert noise != KERNEL_LINE or KERNEL_LINE in text


@given(PAYLOADS, st.data(), st.binary(max_size=2))
def test_a_damaged_page_is_never_taken_for_another_and_spoils_no_later_one(payload, data, change):
    whole = page(1, payload)
    at = data.draw(st.integers(0, len(whole) - 1))
    pages, _ = parse(whole[:at] + change + whole[at + 1 :] + page(2, b"next"))
    assert pages in ([(1, payload), (2, b"next")], [(2, b"next")])


@given(st.binary(), st.booleans())
def test_a_request_holds_nothing_that_a_shell_would_act_on(content, has_base64):
    dialect = Dialect("md5", has_base64)
    assert re.fullmatch(
        rb"echo edgectx''-shell # 7 x 0 =[\w=,./:+@\\-]* \w{8}\n",
        dialect.request(7, "x", 0, dialect.encode(content)),
    )
    assert escape(content).decode("unicode_escape").encode("latin-1") == content
