"""The text of a PDF's pages, by PDFium, which is the reader in Chrome."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2

from edgectx.util.errors import InputError

MAX_PAGES = 10_000
MAX_PDF_BYTES = 256 * 2**20
# Ligatures, and the radicals that a font draws with the same glyph as a common Chinese character.
_LOOKALIKE = re.compile("[\ufb00-\ufb06\u2e80-\u2fd5]")
# Unicode's normal forms leave these radicals alone, or make a character that Chinese text doesn't use.
_RADICALS = str.maketrans(
    "⺠⻁⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳⼾⾭",
    "民虎西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟户青",
)


def _plain(text: str) -> str:
    # PDFium has one mark for a hyphen and the line end after it.
    text = text.replace("\r\n", "\n").replace("\ufffe", "-\n").replace("\0", "")
    return _LOOKALIKE.sub(lambda match: unicodedata.normalize("NFKC", match[0].translate(_RADICALS)), text)


def pdf_pages(path: Path) -> Iterator[str]:
    try:
        if path.stat().st_size > MAX_PDF_BYTES:
            raise InputError(f"{path} is larger than {MAX_PDF_BYTES >> 20} MiB.", "Give a part of it.")
        with path.open("rb") as file, closing(pypdfium2.PdfDocument(file)) as document:
            if len(document) > MAX_PAGES:
                raise InputError(f"{path} has more than {MAX_PAGES:,} pages.", "Give a part of it.")
            for page in document:
                with closing(page):
                    yield _plain(page.get_textpage().get_text_range())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.", "Check the path.") from error
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise InputError(f"{path} needs a password.", "Save a copy without one.") from None
        raise InputError(f"cannot read {path} as a PDF: {error}", "Export it again, or as text.") from error
