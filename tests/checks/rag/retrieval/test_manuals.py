"""Manuals as they come: printed to PDF, typeset with hyphens, or saved from Word or a browser."""

import zipfile

import pytest

from edgectx.checks.rag.relevance import is_from
from edgectx.util.errors import InputError
from tests.checks.rag.retrieval.test_documents import chunks_of
from tests.support.cli import edgectx
from tests.support.pdf import write_pdf

TYPESET = [
    "Drain the con-\ndensate weekly. Run the self-\ntest on the PX-\n200 over Wi-\nFi, for 10-\n20 s.",
    "The self-test lights the lamp.",
]
JOINED = "Drain the condensate weekly. Run the self-test on the PX-200 over Wi-Fi, for 10-20 s."
PAGE = """<!doctype html><html><head><title>Site</title><style>p {color: red}</style></head><body>
<nav><a href="/">Home</a></nav><script>track()</script><!-- draft -->
<h1>Pump<a class="headerlink" href="#pump">¶</a></h1><h2>Valve #3</h2>
<p>It stops at <b>70</b>&nbsp;&deg;C, after 10<sup>3</sup>
   turns.<p># of <a href="http://localhost/">max_cycles</a> &lt; 9<img src="a.png">
<h2>保养</h2><ul><li>Oil it<li>Dry it</ul>
<table><tr><td>Fuse<td>2 A<tr><td>Hose<td>5 m</table>"""
CHUNKS = [
    "Pump > Valve #3: It stops at 70 °C, after 10^3 turns.\n# of max_cycles < 9",
    "Pump > 保养: - Oil it\n- Dry it\n| Fuse | 2 A |\n| --- | --- |\n| Hose | 5 m |",
]


def test_radicals_in_a_chinese_pdf_are_the_characters_that_they_look_like(tmp_path):
    radicals = dict(zip("abcdefg", "\u2ee2达\u2f64\u2eec\u2eee轮\ufb01", strict=True))
    write_pdf(tmp_path / "motor.pdf", ["abcdefg"], meanings=radicals)
    assert [chunk.text for chunk in chunks_of(tmp_path / "motor.pdf")] == ["马达用齐齿轮fi"]


def test_a_word_that_a_line_end_broke_is_whole_again(tmp_path):
    write_pdf(tmp_path / "unit.pdf", TYPESET)
    (tmp_path / "unit.txt").write_text("\f".join(TYPESET))
    (tmp_path / "soft.txt").write_text("\f".join(TYPESET).replace("con-", "con\xad"))
    assert [chunk.text for chunk in chunks_of(tmp_path) if chunk.page == 1] == [JOINED] * 3


def test_a_broken_word_is_retrieved_and_quoted(tmp_path):
    manual = write_pdf(tmp_path / "unit.pdf", TYPESET)
    (cases := tmp_path / "cases.yaml").write_text(
        "- {question: Condensate, sources: 'unit.pdf:1', chunks: [{quote: the condensate weekly}]}"
    )
    found = edgectx("cases", "check", cases, "--docs", manual, "--json").json["retrieval"]["candidates"]
    assert found["page_hit"]["value"] == found["chunk_hit"]["value"] == 1


@pytest.mark.parametrize("name", ["pump.html", "pump.HTM"])
def test_a_web_page_is_cut_at_its_headings_and_keeps_only_what_is_read(tmp_path, name):
    (tmp_path / name).write_text(PAGE)
    chunks = chunks_of(tmp_path)
    assert [chunk.text for chunk in chunks] == CHUNKS
    assert is_from(chunks[0], "pump")


def test_an_old_page_that_closes_no_tags_loses_no_text(tmp_path):
    (tmp_path / "old.html").write_text("".join(f"<p>Step {n}." for n in range(1500)))
    assert "Step 1499." in chunks_of(tmp_path / "old.html")[-1].text


def write_docx(path, body):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    # Word in Chinese numbers its styles, and only their names say which are headings.
    style = '<w:style w:type="paragraph" w:styleId="1"><w:name w:val="heading 1"/></w:style>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("word/document.xml", f"<w:document {space}><w:body>{body}</w:body></w:document>")
        file.writestr("word/styles.xml", f"<w:styles {space}>{style}</w:styles>")
    return path


def words(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_a_word_file_is_read_with_its_headings_tables_and_tracked_changes(tmp_path):
    change = f"<w:del><w:r><w:delText>60</w:delText></w:r></w:del><w:ins>{words('70')}</w:ins>"
    cells = "".join(f"<w:tc><w:p>{words(text)}</w:p></w:tc>" for text in ("Fuse", "2 A"))
    write_docx(
        tmp_path / "pump.docx",
        f'<w:p><w:pPr><w:pStyle w:val="1"/></w:pPr>{words("水泵")}</w:p>'
        f"<w:p>{words('It st')}{words('ops at ')}{change}{words('.')}</w:p>"
        f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>",
    )
    (chunk,) = chunks_of(tmp_path)
    assert chunk.text.startswith("水泵: It stops at 70.\n| Fuse | 2 A |")
    assert is_from(chunk, "Pump")


def test_markup_that_cannot_be_read_is_an_error(tmp_path):
    (tmp_path / "locked.docx").write_bytes(b"\xd0\xcf\x11\xe0")
    write_docx(tmp_path / "huge.docx", " " * 2**25)
    (tmp_path / "deep.html").write_text("<div>" * 5000 + "Text.")
    causes = {"locked.docx": "as a Word file", "huge.docx": "more than 32 MiB", "deep.html": "too deep"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            chunks_of(tmp_path / name)
