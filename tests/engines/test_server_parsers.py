import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgectx.engines.server import readings
from edgectx.engines.server.launch import check_settings, program
from edgectx.engines.server.on_board import read_stamped
from edgectx.engines.server.reply import Ending, Reader, Reply
from edgectx.engines.server.serverlog import read_log
from edgectx.engines.server.timing import decode_tps
from edgectx.model.pieces import PieceTokenizer
from edgectx.util.errors import BoardError
from edgectx.util.units import MIB

CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(
                ["choices", "delta", "content", "usage", "prompt_tokens", "error", "timings", "prompt_ms"]
            ),
            inner,
        )
    ),
    max_leaves=12,
)


def stream(words, line_end=b"\n"):
    deltas = [{"role": "assistant", "content": None}, *({"content": word} for word in words)]
    events = [{"choices": [{"delta": delta}]} for delta in deltas] + [
        {"choices": [{"finish_reason": "stop"}]}
    ]
    return b"".join(
        b"data: " + json.dumps(event, ensure_ascii=False).encode() + line_end * 2 for event in events
    )


def chunked(body, size):
    pieces = [body[at : at + size] for at in range(0, len(body), size)]
    return CHUNKED + b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces, b""])


def read(raw, size=10**6):
    reader = Reader(100)
    for at in range(0, len(raw), size):
        reader.feed(raw[at : at + size], at + 1)
    reader.feed(b"", len(raw) + 1)
    return reader.reply


@given(
    st.lists(st.text(min_size=1), max_size=8),
    st.integers(1, 99),
    st.integers(1, 99),
    st.sampled_from([b"\n", b"\r\n"]),
)
def test_an_answer_is_the_same_however_its_bytes_are_divided(words, chunk, piece, line_end):
    raw = chunked(stream(words, line_end), chunk)
    stamped = b"".join(b"7 " + line + b"\n" for line in raw.split(b"\n")[:-1])
    for reply in (read(raw, piece), read_stamped(stamped, None, 100, 1)):
        assert (reply.ending, reply.text) == (Ending.WHOLE, "".join(words))


@given(st.data())
def test_a_stream_that_is_cut_before_its_end_is_never_whole(data):
    body = stream(["one", " two"])
    cut = data.draw(st.integers(0, body.rindex(b"}")))
    for raw in (chunked(body[:cut], 7), b"HTTP/1.0 200 OK\r\n\r\n" + body[:cut]):
        assert read(raw).ending is Ending.BROKEN


@given(
    st.binary()
    | st.binary().map(CHUNKED.__add__)
    | JSON.map(lambda e: chunked(f"data: {json.dumps(e)}\n".encode(), 9))
)
def test_any_bytes_give_an_ending_and_figures_that_can_be_stored(raw):
    reply = read(raw)
    assert reply.ending
    json.dumps([reply.text, reply.error, reply.prompt_tokens, reply.own_timing_s], allow_nan=False).encode()


def test_the_first_token_is_neither_the_role_nor_white_space():
    reader = Reader(100)
    reader.feed(b"HTTP/1.0 200 OK\r\n\r\n", 1)
    for at_s, line in enumerate(stream(["", " ", "Yes", "."]).split(b"\n\n"), 2):
        reader.feed(line + b"\n", at_s)
    assert reader.reply.first_token_s == 5


def arriving(pieces):
    reply = Reply()
    for at_s, piece in pieces:
        reply.note_event({"choices": [{"delta": {"content": piece}}]}, at_s)
    return reply


def test_an_opening_sent_before_the_prompt_is_read_is_not_the_first_token():
    assert arriving([(0.01, "<think>"), (0.011, "\n"), (9, "Yes"), (9.1, ".")]).first_token_s == 9
    assert arriving([(9, "Yes"), (12, ".")]).first_token_s == 9


@pytest.mark.parametrize(
    "pieces",
    [
        [(5 + at / 10, "baba") for at in range(0, 24, 2)],
        [(5 + at / 10, "ba") for at in range(24)],
        [(5 + at / 10, letter) for at in range(24) for letter in "ba"],
        [(5 + at // 8 * 0.8, "ba") for at in range(24)],
    ],
    ids=["two tokens a chunk", "one", "a character", "held back in eights"],
)
def test_ten_tokens_a_second_are_ten_however_they_are_sent(pieces):
    pairs = PieceTokenizer(lambda text: [b"ba"] * text.count("ba"), 1)
    assert decode_tps(arriving(pieces), pairs) == pytest.approx(10)


def test_wget_gives_its_status_apart():
    reply = read_stamped(b"", "  HTTP/1.1 503 Service Unavailable\nwget: server returned error", 9, 0.1)
    assert (reply.status, reply.ending) == (503, Ending.WHOLE)


@pytest.mark.parametrize(
    ("asked", "batch", "ubatch", "holds"),
    [
        ({"batch": 2048, "ubatch": 1024}, 500, 500, True),
        ({"ubatch": 512}, 256, 256, True),
        ({"ubatch": 128}, 512, 512, False),
        ({"ubatch": 512}, 512, 128, False),
        ({"batch": 2048}, 128, 128, False),
    ],
)
def test_a_batch_may_differ_from_that_asked_for_only_as_the_engine_lowers_it(asked, batch, ubatch, holds):
    with contextlib.nullcontext() if holds else pytest.raises(BoardError, match="was asked for"):
        assert check_settings(asked, {"context": 512, "batch": batch, "ubatch": ubatch}, True, True) == []


def load(model_mib, kv_mib, cells):
    return (
        "0.00.1 I llama_model_loader: loaded meta data with 3 key-value pairs\n"
        f"0.00.2 I load_tensors:   CPU_Mapped model buffer size = {model_mib:8.2f} MiB\n"
        f"0.00.3 I llama_kv_cache: size = {kv_mib:7.2f} MiB ({cells:6} cells,  30 layers,  1/1 seqs), "
        f"K (f16): {kv_mib / 2:7.2f} MiB, V (f16): {kv_mib / 2:7.2f} MiB\n"
    )


@given(
    st.integers(1, 64), st.lists(st.text().filter(lambda text: "size" not in text), max_size=4), st.booleans()
)
def test_the_load_on_paper_is_not_counted_and_neither_is_noise(steps, noise, comma):
    cells = 256 * steps
    log = "\n".join(
        [*noise, load(0, cells * 23040 / MIB, cells), *noise, load(85.77, cells * 23040 / MIB, cells)]
    )
    assert read_log(log.replace(".", ",") if comma else log, fresh=True)["kv_bytes"] == cells * 23040


def test_a_running_server_s_log_speaks_only_for_its_last_load():
    assert read_log(load(9, 45, 2048) + load(9, 90, 4096), fresh=False)["kv_bytes"] == 90 * MIB


def test_ollama_s_own_figure_is_rounded_up():
    assert (
        11.25 * MIB
        <= read_log('msg="kv cache" device=CPU size="11.2 MiB"', fresh=True)["kv_bytes"]
        < 11.3 * MIB
    )


@given(st.text() | st.text(" 0123456789-\n"))
def test_any_text_is_a_log_and_readings(text):
    assert read_log(text, fresh=True)["kv_bytes"] is None
    if found := readings.parse_readings(text):
        assert readings.conditions(found)["major_faults"] >= 0


@pytest.mark.parametrize(("first_high_water", "peak_kib"), [(900, 520), (100, 920)])
def test_a_high_water_mark_counts_only_if_it_rose_during_the_step(first_high_water, peak_kib):
    found = readings.parse_readings(
        f"0 100 {first_high_water} 60 40 0 0 1 - - - - -\n150 500 900 400 100 0 20 9 7 - 61000 0 -"
    )
    assert readings.memory(found, 0, 0)["peak_bytes"] == peak_kib * 1024
    assert readings.conditions(found).items() >= {"highest_temperature_c": 61, "throttled": False}.items()


@pytest.mark.parametrize(
    "wrappers", ["", "A=1 exec", "taskset -c 4-7", "/usr/bin/taskset f0 nice -n -5", "chrt -f 50 env -i B=2"]
)
def test_the_program_that_is_hashed_is_the_server_and_not_its_wrapper(wrappers):
    assert program(f"{wrappers} ./llama-server -m {{model}}") == "./llama-server"


def test_a_command_is_not_taken_for_a_mask_of_cores():
    assert program("cd /opt/llm && ./llama-server") == "cd"
