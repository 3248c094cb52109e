"""Recognises images and conversations, which would otherwise be tested as one message of plain text."""

import re

_IMAGE = re.compile(
    r"data:image/|[^\n]{0,1000}\.(?:png|jpe?g|gif|bmp|webp|tiff?|heic|avif|svg|p[bgpn]m)\Z", re.IGNORECASE
)
# Patterns, and no parser: JSON, JSON Lines, YAML and Python's own printing all count, also when cut short.
_DATA = re.compile(r"""\s*(?:---\s+)?(?:\[\s*[\[{]|\{\s*["']|(?:-\s+)?(?:role|content|messages|model):)""")
_SPEAKER = re.compile(
    r"""\b(?:role|from|type)["']?\s*:\s*["']?(?:system|developer|user|assistant|human)(?:["']|\s*$)""",
    re.IGNORECASE | re.MULTILINE,
)
_SPEECH = re.compile(r"""\b(?:content|parts|value)["']?\s*:""", re.IGNORECASE)


def names_an_image(text: str) -> bool:
    return bool(_IMAGE.match(text))


def is_conversation(text: str) -> bool:
    """True for a list of messages, as OpenAI, ShareGPT, Gemini and ragas write them."""
    return bool(_DATA.match(text) and _SPEAKER.search(text) and _SPEECH.search(text))
