"""Refuses a case with other media, a system message or turns outside `history`. They would not be sent."""

import json
import re
from typing import Any

from edgectx.checks.rag.cases.case import FIELDS, field_name, is_given
from edgectx.checks.rag.cases.history import check_history
from edgectx.core.sample_data import Json
from edgectx.prompting.unsupported import is_conversation, names_an_image
from edgectx.util.errors import InputError
from edgectx.util.textflags import looks_like_a_file

_MEDIA = re.compile(
    r"(?:input|question|query)?(?:image|img|picture|photo|screenshot|video|audio|attachment|media)s?"
    r"(?:urls?|uris?|paths?|files?|(?:file)?names?|data|bytes|base64|b64)?\d*|(?:图片|图像|照片|截图)(?:路径|链接)?"
)
_TURNS = re.compile(
    r"(?:chat|conversation|dialog|dialogue|message|previous|prior)?"
    r"(?:history|messages|conversations?|turns|dialog|dialogue|chat|followups?)|历史|(?:历史)?对话(?:历史|记录)?"
)
_SYSTEM = re.compile(r"system(?:prompt|message)|系统提示词?")
# A column called just `system` may also say which part of a machine the question is about.
_SENTENCE = re.compile(r"[.!。，！]|\s\S+\s+\S+\s|[\u3400-\u9fff]{8}")
_SENT_TO_THE_MODEL = ("question", "instruction", "passages")
_OWN_NOTE = "If it is only a note of your own, move it to a field called `notes`."


def _refuse_file_names(key: str, value: Any, place: str) -> None:
    for each in value if isinstance(value, list) else [value]:
        text = each.get("text") if isinstance(each, dict) else each
        if isinstance(text, str) and looks_like_a_file(text.strip()):
            raise InputError(
                f"{place}: {key} takes the text itself, and {text!r} is the name of a file.",
                "Paste the text in. Documents are given as --docs, and named in a case's `sources`.",
            )


def refuse_unsupported(fields: Json, place: str) -> None:
    """Goes by the name of a field, and by its value. A label such as a keyword may hold any text."""
    for key, value in fields.items():
        if field_name(key) in _SENT_TO_THE_MODEL:
            _refuse_file_names(key, value, place)
        if field_name(key) == "history" and is_given(value):
            check_history(value, place)
        name = re.sub(r"[\s_.-]", "", key.lower())
        is_label = field_name(key) in FIELDS and field_name(key) != "question"
        if is_label or name in ("note", "notes") or not is_given(value) or value == "[]":
            continue
        text = value if isinstance(value, str) else json.dumps(value)
        texts = [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
        if _TURNS.fullmatch(name) or is_conversation(text):
            raise InputError(
                f"{place}: {key} holds a conversation, which would not be sent.",
                f"Give the earlier turns as `history`, and the last message as `question`. {_OWN_NOTE}",
            )
        if _MEDIA.fullmatch(name) or any(names_an_image(each) and " " not in each for each in texts):
            raise InputError(
                f"{place}: {key} names an image or other media, which would not be sent.",
                f"Name an image's file in a field called `image`, or take {key} out. {_OWN_NOTE}",
            )
        if _SYSTEM.fullmatch(name) or (name == "system" and _SENTENCE.search(text)):
            raise InputError(
                f"{place}: {key} would not be sent, since a case has no system message of its own.",
                f"Give it as --system, or as the case's `instruction`. {_OWN_NOTE}",
            )
