import pytest

from edgectx.errors import InputError
from edgectx.textfile import read_text

ENGLISH = "The café’s “naïve” owner paid £5 — twice.\nThen she left.\n"
CHINESE = "话说天下大势，分久必合。\n合久必分 in 220 AD。\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(ENGLISH, e) for e in [*UNICODE, "cp1252"]] + [(CHINESE, e) for e in [*UNICODE, "gb18030"]],
)
def test_text_is_the_same_however_it_was_saved(tmp_path, text, encoding, line_end):
    (tmp_path / "text").write_bytes(text.replace("\n", line_end).encode(encoding))
    assert read_text(tmp_path / "text") == text


def test_damaged_utf8_names_its_line_and_is_not_read_as_another_encoding(tmp_path):
    (tmp_path / "text").write_bytes(CHINESE.encode() + "好".encode()[:2] + b"\n")
    with pytest.raises(InputError, match="line 3"):
        read_text(tmp_path / "text")


@pytest.mark.parametrize("content", [b"%PDF-1.7 text", b"PK\x03\x04docx", b"GGUF\x03\0\0\0\0\0\0\0"])
def test_other_kinds_of_file_are_refused(tmp_path, content):
    (tmp_path / "text").write_bytes(content)
    with pytest.raises(InputError, match="not a text file"):
        read_text(tmp_path / "text")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_unmarked_utf16_is_not_misled_by_the_nul_in_a_common_character(tmp_path, encoding):
    (tmp_path / "text").write_bytes((text := "一人一马，一生一世一双人。\n").encode(encoding))
    assert read_text(tmp_path / "text") == text


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_a_stray_nul_is_named_and_not_taken_for_utf16(tmp_path, encoding):
    raw = (CHINESE * 3 + "\0").encode(encoding)
    (tmp_path / "text").write_bytes(raw + b" " * (len(raw) % 2))
    with pytest.raises(InputError, match="line 7 holds the control character 0x00"):
        read_text(tmp_path / "text")


def test_an_lfs_pointer_is_not_taken_for_the_text(tmp_path):
    (tmp_path / "text").write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n")
    with pytest.raises(InputError, match="Git LFS pointer"):
        read_text(tmp_path / "text")
