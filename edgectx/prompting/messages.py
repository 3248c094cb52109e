"""Checks chat messages in OpenAI's form, and reads a file of them."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edgectx.core.chat import Message
from edgectx.core.image import Image
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.paths import user_path
from edgectx.util.records import decode_value
from edgectx.util.schema import suggestion
from edgectx.util.textfile import read_text
from edgectx.util.textflags import MAX_TEXT_CHARACTERS

MAX_MESSAGES = 2000
ROLES = ("system", "user", "assistant", "tool")
_KEPT = ("name", "tool_call_id", "reasoning_content")
_FORM = 'Write each message as {"role": "user", "content": "..."}.'
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff\x1a]*")
_ROLE_KEY = re.compile(r'(?<!\\)"role"\s*:')


@dataclass(frozen=True)
class Said:
    """A message whose images have not been counted yet."""

    # The file and the message's number.
    place: str
    parts: tuple[str | Image, ...]
    # All but its content.
    fields: Json

    @property
    def role(self) -> str:
        return str(self.fields["role"])

    def as_message(self, tag: Callable[[Image], str]) -> Message:
        return self.fields | {"content": "".join(p if isinstance(p, str) else tag(p) for p in self.parts)}


@dataclass(frozen=True)
class Recording:
    messages: tuple[Said, ...]
    tools: tuple[Json, ...]


def _image(address: Any, place: str, folder: Path) -> Image:
    from edgectx.prompting.images import decode_image, read_image

    url = address.get("url") if isinstance(address, dict) else address
    if not isinstance(url, str) or re.match(r"(?!file)\w+://", url):
        raise InputError(
            f"{place}: its image is neither a file nor a data URI, and edgectx fetches none.",
            "Save the image beside the file, and give its name as the url.",
        )
    try:
        if not url.startswith("data:"):
            return read_image(user_path(url.removeprefix("file://"), folder))
        return decode_image("the data URI", base64.b64decode(url.partition(",")[2]))
    except ValueError as error:
        raise InputError(f"{place}: its image is not valid base64.", "Encode the image again.") from error
    except InputError as error:
        raise InputError(f"{place}: {error.cause}", error.remedy) from error


def _parts(content: Any, place: str, folder: Path | None) -> Iterator[str | Image]:
    was_text = False
    for part in content if isinstance(content, list) else [content]:
        kind = part.get("type") if isinstance(part, dict) else "text"
        text = part.get("text") if isinstance(part, dict) else part
        if kind == "image_url":
            yield _image(part.get("image_url"), place, folder) if folder else ""
        elif kind != "text":
            raise InputError(f"{place}: a part of type {kind!r} can't be sent.", "Give text or image_url.")
        elif not isinstance(text, str):
            raise InputError(f"{place}: its content is not text.", "Put it in quotes.")
        elif len(text) > MAX_TEXT_CHARACTERS:
            raise InputError(f"{place} is longer than {MAX_TEXT_CHARACTERS:,} characters.", "Shorten it.")
        else:
            # llama.cpp joins neighbouring texts so.
            yield f"\n{text}" if was_text else text
        was_text = kind == "text"


def _tool_call(call: Any, place: str) -> Json:
    function = call.get("function") if isinstance(call, dict) else None
    if not (isinstance(function, dict) and isinstance(function.get("name"), str)):
        raise InputError(f"{place}: a tool call names no function.", 'Give it "function": {"name": ...}.')
    arguments = function.get("arguments") or {}
    try:
        json.loads(text := arguments if isinstance(arguments, str) else json.dumps(arguments))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{place}: the arguments of {function['name']} are not JSON.", "Give them as a JSON object."
        ) from error
    return {"type": "function", **call, "function": {"name": function["name"], "arguments": text}}


def _said(written: Any, place: str, folder: Path | None) -> Said:
    if not (isinstance(written, dict) and "role" in written):
        raise InputError(f"{place} has no role.", _FORM)
    role = str(written["role"]).strip().lower()
    role = "system" if role == "developer" else role
    if role not in ROLES:
        raise InputError(
            f"{place}: {written['role']!r} is not a role.",
            suggestion(role, ROLES, f"Give {', '.join(ROLES)}."),
        )
    fields = {"role": role} | {name: written[name] for name in _KEPT if isinstance(written.get(name), str)}
    if calls := written.get("tool_calls"):
        fields["tool_calls"] = [_tool_call(c, place) for c in (calls if isinstance(calls, list) else [calls])]
    if (content := written.get("content")) is None and not calls:
        raise InputError(f"{place} has no content.", _FORM)
    return Said(place, tuple(_parts("" if content is None else content, place, folder)), fields)


def check_messages(written: Any, place: str, folder: Path | None) -> tuple[Said, ...]:
    """An image's file is looked for in `folder`. Without one the images are left out."""
    if not isinstance(written, list):
        raise InputError(f"{place}: the messages are not a list.", _FORM)
    if len(written) > MAX_MESSAGES:
        raise InputError(f"{place} has more than {MAX_MESSAGES} messages.", "Give a part of it.")
    return tuple(_said(each, f"{place}, message {number}", folder) for number, each in enumerate(written, 1))


def _values(text: str, path: Path) -> Iterator[Any]:
    end = 0
    while (start := _BETWEEN_VALUES.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, end = decode_value(text, start, str(path), numbers_as_written=False)
        except (ValueError, RecursionError) as error:
            # A message that is cut short at the end of its line is only noticed on the next.
            before = text[: getattr(error, "pos", start)].rstrip()
            line = max(before.count("\n"), text.count("\n", 0, start)) + 1
            number = max(len(_ROLE_KEY.findall(before)), len(_ROLE_KEY.findall(text, 0, start)) + 1)
            raise InputError(
                f"{path}, line {line}, at message {number}: not valid JSON "
                f"({getattr(error, 'msg', 'too large a value')}).",
                "Give a JSON list of messages, or one message on each line.",
            ) from None
        yield value


def _tools(written: Any, place: str) -> tuple[Json, ...]:
    listed = written if isinstance(written, list) else [None]
    functions = (isinstance(tool, dict) and tool.get("function") for tool in listed)
    if not all(isinstance(each, dict) and "name" in each for each in functions):
        raise InputError(
            f"{place}: tools is not a list of functions.",
            'Write each as {"type": "function", "function": {"name": ...}}.',
        )
    return tuple({"type": "function"} | tool for tool in written)


def _recording(written: Any, place: str, folder: Path) -> Recording:
    request = written if isinstance(written, dict) else {"messages": written}
    tools = request.get("tools") or []
    recording = Recording(check_messages(request["messages"], place, folder), _tools(tools, place))
    if not any(said.role == "user" for said in recording.messages):
        raise InputError(f"{place} holds no message of the user.", _FORM)
    return recording


def _is_conversation(value: Any) -> bool:
    return isinstance(value, list) or (isinstance(value, dict) and "messages" in value)


def read_recordings(path: Path) -> list[Recording]:
    """A file holds one conversation, as a list or as a message a line; or a whole one on each line."""
    values = list(_values(read_text(path), path))
    if len(values) == 1 and isinstance(values[0], list):
        values = values[0]
    if not (values and all(map(_is_conversation, values))):
        return [_recording(values, str(path), path.parent)]
    recordings, count = [], 0
    for number, each in enumerate(values, 1):
        place = f"{path}, conversation {number}" if len(values) > 1 else str(path)
        recordings.append(_recording(each, place, path.parent))
        if (count := count + len(recordings[-1].messages)) > MAX_MESSAGES:
            raise InputError(f"{path} has more than {MAX_MESSAGES} messages.", "Give a part of it.")
    return recordings
