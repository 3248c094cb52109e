import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgectx.checks.rag.retrieval.chunks import cut_into_chunks
from edgectx.checks.rag.retrieval.documents import Section, read_documents
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from tests.support.pdf import write_pdf

PROSE = "The pump stops at 70 degrees, and starts again once it has cooled.\n\n"
PROSE += "水泵在七十度时停机，冷却以后会重新启动。"
MARKDOWN = """---
title: Pump
---
Pump
====
## Wiring
- red is live
- blue is neutral

```sh
# not a heading
  indented
```
## Care
Oil it
yearly.
"""


class Notes(Progress):
    def __init__(self):
        self.said = []

    def note(self, message):
        self.said.append(message)


def chunks_of(path, size=800):
    return cut_into_chunks(read_documents(path, Progress()), size).chunks


@pytest.mark.parametrize(
    "saved",
    [
        PROSE.replace("\n", "\r\n").encode("utf-8-sig"),
        PROSE.encode("utf-16"),
        PROSE.encode("gb18030"),
        "\n\n\n".join(textwrap.fill(part, 12) for part in PROSE.split("\n\n")).encode(),
    ],
    ids=["bom", "utf-16", "gb18030", "wrapped"],
)
def test_a_document_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "pump.TXT").write_bytes(saved)
    assert [(c.id, c.text) for c in chunks_of(tmp_path)] == [("pump.TXT#1", PROSE.replace("\n\n", "\n"))]


def test_markdown_is_cut_at_its_headings_and_keeps_lists_and_code(tmp_path):
    (tmp_path / "pump.md").write_text(MARKDOWN.replace("## Care", "##\xa0Care"))
    assert [chunk.text for chunk in chunks_of(tmp_path)] == [
        "Pump > Wiring: - red is live\n- blue is neutral\n# not a heading\n  indented",
        "Pump > Care: Oil it yearly.",
    ]


def test_a_pdfs_chunks_keep_their_pages(tmp_path):
    (tmp_path / "guides").mkdir()
    write_pdf(tmp_path / "guides/pump.pdf", ["It stops at\n70 degrees.", "", "Oil it yearly."])
    assert [(chunk.id, chunk.page, chunk.text) for chunk in chunks_of(tmp_path)] == [
        ("guides/pump.pdf#1", 1, "It stops at 70 degrees."),
        ("guides/pump.pdf#2", 3, "Oil it yearly."),
    ]


def test_what_is_left_out_is_named(tmp_path):
    write_pdf(tmp_path / "scan.pdf", [""])
    for name in ("pump.txt", "plan.xlsx", ".hidden.txt"):
        (tmp_path / name).write_text("Text.")
    (tmp_path / "more").symlink_to(tmp_path)
    sections = read_documents(tmp_path, notes := Notes())
    assert [section.source for section in sections] == ["pump.txt"]
    assert "plan.xlsx" in notes.said[0]
    assert notes.said[1].endswith("/more.")
    assert "No text in scan.pdf" in notes.said[2]


def test_documents_that_cannot_be_read_are_errors(tmp_path):
    (tmp_path / "cut.pdf").write_bytes(write_pdf(tmp_path / "cut.pdf", ["Text."]).read_bytes()[:200])
    write_pdf(tmp_path / "locked.pdf", ["Text."], password="sesame")
    (tmp_path / "empty").mkdir()
    causes = {
        "cut.pdf": "as a PDF",
        "locked.pdf": "needs a password",
        "empty": "no text",
        "gone": "no folder",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            read_documents(tmp_path / name, Progress())


@settings(max_examples=60)
@given(
    st.lists(
        st.text("ab中。. ", min_size=1, max_size=120).map(lambda text: f"x{text}x"), min_size=1, max_size=5
    )
)
def test_chunks_fit_their_size_and_lose_no_text(paragraphs):
    cut = cut_into_chunks([Section("a", None, "", tuple(paragraphs))], 50)
    assert all(0 < len(chunk.text.encode()) <= 50 for chunk in cut.chunks)
    assert "".join("".join(chunk.text for chunk in cut.chunks).split()) == "".join(
        "".join(paragraphs).split()
    )
    assert all(chunk.text in cut.parents[chunk.id].text for chunk in cut.chunks)


def test_an_overlap_repeats_whole_sentences_and_a_parent_does_not():
    text = "One is first. Two is next. Three is third. Four is last."
    cut = cut_into_chunks([Section("a", None, "", (text,))], 32, overlap=16)
    assert [chunk.text.split()[0::3] for chunk in cut.chunks] == [
        ["One", "Two"],
        ["Two", "Three"],
        ["Three", "Four"],
    ]
    assert (cut.parents["a#2"].id, cut.parents["a#2"].text) == ("a#1-3", text)
