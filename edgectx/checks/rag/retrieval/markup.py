"""Turns HTML and Word files into Markdown that keeps their headings, lists, tables and code."""

import warnings
import zipfile
from pathlib import Path
from typing import Any

import mammoth
from bs4 import BeautifulSoup, UnusualUsageWarning
from markdownify import MarkdownConverter

from edgectx.util.errors import InputError
from edgectx.util.textfile import read_text

# Of an HTML file, or of the XML within a Word file. Either is held in memory as a tree.
MAX_MARKUP_BYTES = 32 * 2**20
_NOT_CONTENT = ("title", "nav", "template", "noscript", "svg")
_ONLY_THEIR_TEXT = ["a", "b", "strong", "i", "em", "code", "kbd", "samp", "img", "hr", "blockquote"]
# Sphinx and MkDocs end each heading with a link to itself.
_PERMALINK = "headerlink"


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: Any) -> str:
        # "# of cycles" is no heading. The zero-width space is taken out with the other invisible signs.
        return text.replace("#", "\u200b#")

    def convert_sup(self, el: Any, text: str, parent_tags: Any) -> str:
        # Ten to the third must not become 103.
        return f"^{text}" if text.lstrip("-−").isdecimal() else text


def _markdown(html: str, path: Path) -> str:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        page = BeautifulSoup(html, "lxml")
    for element in (*page.find_all(_NOT_CONTENT), *page.find_all("a", class_=_PERMALINK)):
        element.extract()
    converter = _Converter(heading_style="atx", strip=_ONLY_THEIR_TEXT, table_infer_header=True, bullets="-")
    try:
        return converter.convert_soup(page)
    except RecursionError:
        raise InputError(
            f"{path} nests its tags too deep.", "Print it to a PDF, or save it as text."
        ) from None


def html_as_markdown(path: Path) -> str:
    return _markdown(read_text(path, MAX_MARKUP_BYTES), path)


def docx_as_markdown(path: Path) -> str:
    try:
        with path.open("rb") as file:
            parts = zipfile.ZipFile(file).infolist()
            if sum(p.file_size for p in parts if p.filename.endswith((".xml", ".rels"))) > MAX_MARKUP_BYTES:
                raise InputError(
                    f"{path} holds more than {MAX_MARKUP_BYTES >> 20} MiB of XML.", "Save it as a PDF."
                )
            html = mammoth.convert_to_html(file, convert_image=lambda _: [], include_embedded_style_map=False)
    except InputError:
        raise
    except Exception as error:  # A damaged file makes mammoth raise anything.
        raise InputError(
            f"cannot read {path} as a Word file: {error}.", "Save it again as .docx, with no password."
        ) from error
    return _markdown(html.value, path)
