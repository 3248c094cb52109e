"""A chat file, as people save it."""

import json

import pytest

from edgectx import InputError
from edgectx.prompting.images import data_uri, draw_frame
from edgectx.prompting.messages import MAX_MESSAGES, read_recordings

CHAT = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "水泵几度停机？"},
    {"role": "assistant", "content": "At 70."},
    {"role": "user", "content": "Why?"},
]
LINES = "\n".join(json.dumps(each, ensure_ascii=False) for each in CHAT)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "chat.json").write_text(text if isinstance(text, str) else json.dumps(text), encoding)
        recordings = read_recordings(tmp_path / "chat.json")
        return [
            [said.as_message(lambda image: f"<{image.width}>") for said in each.messages]
            for each in recordings
        ]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps(CHAT, indent=2),
        json.dumps({"model": "m", "messages": CHAT, "temperature": 0.70}),
        LINES.replace("\n", "\r\n\r\n"),
        LINES.replace('"system"', '"developer"').replace('"user"', '"User"'),
        json.dumps([each | {"content": [{"type": "text", "text": each["content"]}]} for each in CHAT]),
    ],
    ids=["a list", "a request", "lines", "other spellings", "parts"],
)
def test_every_form_gives_the_same_messages(read, text, encoding):
    assert read(text, encoding) == [CHAT]


def test_a_line_may_hold_a_whole_conversation(read):
    assert read(f"{json.dumps({'messages': CHAT})}\n{json.dumps(CHAT[:2])}\n") == [CHAT, CHAT[:2]]


def test_an_image_is_a_file_beside_the_chat_or_a_data_uri(read, tmp_path):
    (tmp_path / "panel.jpg").write_bytes(draw_frame(48, 32).content)
    parts = [
        {"type": "image_url", "image_url": {"url": url}}
        for url in ("panel.jpg", data_uri(draw_frame(64, 32)))
    ]
    assert read([{"role": "user", "content": [*parts, "Lit?"]}]) == [
        [{"role": "user", "content": "<48><64>Lit?"}]
    ]


def image(url):
    return {"role": "user", "content": [{"type": "image_url", "image_url": {"url": url}}]}


@pytest.mark.parametrize(
    ("third", "cause"),
    [
        ({"role": "asistant", "content": "At 70."}, "'asistant' is not a role.\nDid you mean assistant"),
        ({"content": "At 70."}, "has no role"),
        ({"role": "assistant", "text": "At 70."}, "has no content"),
        ({"role": "assistant", "content": 70}, "is not text"),
        (
            {"role": "assistant", "tool_calls": [{"function": {"name": "f", "arguments": "{"}}]},
            "are not JSON",
        ),
        ({"role": "user", "content": [{"type": "input_audio"}]}, "can't be sent"),
        (image("https://example.com/a.png"), "fetches none"),
        (image("data:image/png;base64,é"), "not valid base64"),
        (image("missing.png"), "cannot read the image"),
        (image("data:image/png;base64,AAAA"), "is no image"),
    ],
)
def test_a_wrong_message_is_named(read, third, cause):
    with pytest.raises(InputError, match=f"chat.json, message 3.*{cause}"):
        read([*CHAT[:2], third])


@pytest.mark.parametrize(
    "text",
    [
        LINES.replace('70."}', '70."'),
        LINES.replace('70."', "70."),
        json.dumps(CHAT, indent=1).replace("At 70", 'At "70'),
    ],
)
def test_broken_json_is_named_by_its_line_and_message(read, text):
    with pytest.raises(InputError, match=r"line \d+, at message 3: not valid JSON"):
        read(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no message of the user"),
        (CHAT[:1], "no message of the user"),
        ({"messages": CHAT, "tools": 3}, "not a list of functions"),
        ('{"role": "user", "content": "a", "content": "b"}', "content is given twice"),
        (CHAT * MAX_MESSAGES, "more than 2000 messages"),
    ],
    ids=["empty", "no user", "tools", "twice", "too many"],
)
def test_a_wrong_file_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
