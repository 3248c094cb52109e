"""Reads text, Markdown, HTML, Word and PDF files into sections of paragraphs, with source and page."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from edgectx.prompting.corpus import split_paragraphs
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from edgectx.util.records import Row, read_records
from edgectx.util.textfile import MAX_TEXT_BYTES, as_typed, read_text
from edgectx.util.units import first_few

MAX_FILES = 100_000
MAX_CHARACTERS = 2 * MAX_TEXT_BYTES
_MANY_FILES = 200
_MARKDOWN, _TEXT = (".md", ".markdown"), (".txt", ".text", ".rst")
_HTML = (".html", ".htm", ".xhtml")
_SUFFIXES = (*_TEXT, *_MARKDOWN, *_HTML, ".docx", ".pdf")
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n)(?:.*\n){0,50}?---\n")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_UNDERLINE = re.compile(r" {0,3}(=+|-{2,})\s*")
_FENCE = re.compile(r"\s*(```|~~~)")
# A line that stands by itself: an item of a list, or a row of a table.
_OWN_LINE = re.compile(r"\n(?=[ \t]*(?:[-*+•][ \t]|\d{1,2}[.)][ \t]|\|))")
_BROKEN_WORD = re.compile(r"\b(\w++)[-\u2010] *\n[ \t]*(?=(\w+))")
_COMPOUND = re.compile(r"\b(?=(\w++-\w+))")
_INVISIBLE = re.compile(r"\u00ad(?: *\n[ \t]*(?=\w))?|[\u200b\ufeff\x1a]")


@dataclass(frozen=True)
class Section:
    # The path within the folder, with forward slashes.
    source: str
    # Counted from 1, in a PDF or in text with form feeds.
    page: int | None
    # The headings above it, outermost first.
    heading: str
    paragraphs: tuple[str, ...]


def _paragraphs(text: str) -> list[str]:
    return split_paragraphs(_OWN_LINE.sub("\n\n", _INVISIBLE.sub("", as_typed(text))))


def _markdown(source: str, text: str) -> Iterator[Section]:
    headings, paragraphs, lines, fence = dict[int, str](), list[str](), list[str](), ""

    def end_block() -> None:
        block = "\n".join(lines)
        paragraphs.extend([block] if fence and block.strip() else _paragraphs(block))
        lines.clear()

    def section() -> Section:
        end_block()
        return Section(source, None, " > ".join(filter(None, headings.values())), tuple(paragraphs))

    for line in _FRONT_MATTER.sub("", text).split("\n"):
        level, title = 0, ""
        if (marker := _FENCE.match(line)) and fence in ("", marker[1]):
            end_block()
            fence = "" if fence else marker[1]
        elif not fence and (heading := _HEADING.match(line)):
            level, title = len(heading[1]), heading[2].rstrip("# \t").replace("\u200b", "")
        elif not fence and _UNDERLINE.fullmatch(line) and lines and lines[-1].strip():
            level, title = 1 if "=" in line else 2, lines.pop().strip()
        else:
            lines.append(line)
        if level:
            yield section()
            paragraphs.clear()
            headings = {above: name for above, name in headings.items() if above < level} | {level: title}
    yield section()


def _limited(pages: Iterable[str], path: Path) -> list[str]:
    kept, characters = [], 0
    for page in pages:
        if (characters := characters + len(page)) > MAX_CHARACTERS:
            raise _too_long(path)
        kept.append(page)
    return kept


def _too_long(path: Path) -> InputError:
    return InputError(f"{path} holds over {MAX_CHARACTERS:,} characters.", "Give a part of it.")


def _rejoined(pages: Sequence[str]) -> list[str]:
    """Joins words that a line end broke. A hyphen stays where the document also has it within a line."""
    if not any(_BROKEN_WORD.search(page) for page in pages):
        return list(pages)
    compounds = {word.lower() for page in pages for word in _COMPOUND.findall(page)}

    def joined(broken: re.Match[str]) -> str:
        head, tail = broken.groups()
        is_one_word = head[-1].islower() and tail[0].islower() and f"{head}-{tail}".lower() not in compounds
        return head if is_one_word else f"{head}-"

    return [_BROKEN_WORD.sub(joined, page) for page in pages]


class _CorpusRow(Row):
    id: str
    title: str | None = None
    text: str


def _corpus_rows(path: Path) -> Iterator[Section]:
    """BEIR's corpus.jsonl: a line a document."""
    for record in read_records(path):
        record.fields.setdefault("id", record.fields.get("_id"))
        row = record.read(_CorpusRow, "Give each line an `_id` and a `text`.")
        yield Section(row.id, None, row.title or "", tuple(_paragraphs(row.text)))


def _sections(path: Path, source: str) -> Iterator[Section]:
    suffix = path.suffix.lower()
    if suffix == ".jsonl":
        yield from _corpus_rows(path)
    elif suffix in _MARKDOWN:
        yield from _markdown(source, as_typed(read_text(path)))
    elif suffix in (*_HTML, ".docx"):
        from edgectx.checks.rag.retrieval.markup import docx_as_markdown, html_as_markdown

        convert = html_as_markdown if suffix in _HTML else docx_as_markdown
        yield from _markdown(source, as_typed(convert(path)))
    elif suffix == ".pdf":
        from edgectx.checks.rag.retrieval.pdf import pdf_pages

        for number, text in enumerate(_rejoined(_limited(pdf_pages(path), path)), 1):
            yield Section(source, number, "", tuple(_paragraphs(text)))
    else:
        pages = _rejoined(read_text(path).split("\f"))
        for number, text in enumerate(pages, 1):
            yield Section(source, number if len(pages) > 1 else None, "", tuple(_paragraphs(text)))


def _files(folder: Path, progress: Progress) -> dict[str, Path]:
    files, others, unread = {}, [], list[str]()
    walk = os.walk(folder, onerror=lambda error: unread.append(error.filename))
    for parent, folders, names in walk:
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        unread.extend(str(path) for name in folders if (path := Path(parent, name)).is_symlink())
        for path in (Path(parent, name) for name in names if not name.startswith((".", "~$"))):
            source = unicodedata.normalize("NFC", path.relative_to(folder).as_posix())
            if path.suffix.lower() in _SUFFIXES and path.is_file():
                files[source] = path
            else:
                others.append(source)
        if len(files) + len(others) > MAX_FILES:
            raise InputError(f"{folder} holds more than {MAX_FILES:,} files.", "Give a part of it.")
    if others and files:
        progress.note(f"Left out, as not text, Markdown, HTML, DOCX or PDF: {first_few(sorted(others))}.")
    if unread:
        progress.note(f"Left out, as a link to a folder or as unreadable: {first_few(sorted(unread))}.")
    return dict(sorted(files.items()))


def read_documents(path: Path, progress: Progress) -> list[Section]:
    """Of one file, or of a folder and those within it."""
    if not path.exists():
        raise InputError(f"there is no folder or file {path}.", "Check --docs.")
    files = _files(path, progress) if path.is_dir() else {path.name: path}
    sections, empty, characters = list[Section](), [], 0
    for done, (source, file) in enumerate(files.items()):
        if done and (len(files) > _MANY_FILES or file.suffix.lower() == ".pdf"):
            progress.advance(done / len(files), source, None)
        before = len(sections)
        for section in _sections(file, source):
            characters += sum(map(len, section.paragraphs))
            if characters > MAX_CHARACTERS:
                raise _too_long(path)
            sections += [section] if section.paragraphs else []
        empty += [source] if len(sections) == before else []
    if not sections:
        raise InputError(
            f"{path} holds no text.", f"Give {', '.join(_SUFFIXES)} files. A scan needs OCR first."
        )
    if empty:
        progress.note(f"No text in {first_few(empty)}. A scan needs OCR first.")
    return sections
