"""Whether a board runs the firmware that `--expect-firmware` names."""

import re

from edgectx.util.errors import BoardError

# "v1.4" and "release-1.4" name 1.4. "11.4", "2.1.4", "a1.4" and "pre-1.4" don't.
_START = r"(?:(?<![^\W_])|(?<=\b[vV])(?=\d))(?<!\d\.)(?<!\b(?i:pre)[-_ ])"
# Anything but a space or a closing mark makes it another version: 1.41, 1.4.2, 1.4-rc1, 1.4+dirty, 1.4a.
_END = r"""(?=["')\]}>,;:.]*(?:\s|$)|["'][,}\]])"""
_PRE_RELEASE = (
    r"(?![ \t,]+[-(\[ ]*"
    r"(?i:rc|alpha|beta|pre|pre-?release|preview|dev|dirty|debug|snapshot|nightly|hotfix|patch)(?![A-Za-z]))"
)


def names_version(firmware: str, expected: str) -> bool:
    return bool(re.search(f"{_START}{re.escape(expected.strip())}{_END}{_PRE_RELEASE}", firmware))


def require_firmware(board: str, firmware: str, expected: str | None) -> None:
    if expected and not names_version(firmware, expected):
        raise BoardError(
            f"{board} runs {firmware!r}, not the {expected!r} expected.",
            "Check that the flash worked, and that firmware_command in the profile names the image. "
            "Give the whole version, with any suffix that it has.",
        )
